# A Makefile for avr-gcc needs one change: CC.
CC = karat-cc
MCU = atmega328p
CFLAGS = -mmcu=$(MCU) -Os -Wall

demo.hex: demo.elf
	avr-objcopy -O ihex -R .eeprom $< $@

demo.elf: demo.o
	$(CC) $(CFLAGS) $^ -o $@

run: demo.elf
	karat run --time=next_random $<

clean:
	$(RM) demo.o demo.elf demo.hex

.PHONY: run clean
