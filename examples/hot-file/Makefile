# An avr-gcc project in which one file, dot.c, goes through Karat.
CC = avr-gcc
CFLAGS = -mmcu=atmega328p -Os -Wall -flto
# Silences a current linker's warning about executable stacks, which AVR lacks.
LDFLAGS = -Wl,-z,noexecstack

dot.elf: main.o dot.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

# avr-gcc links, and cannot read clang's objects for -flto.
dot.o: dot.c dot.h
	karat-cc $(CFLAGS) -O2 -fno-lto -c $< -o $@

main.o: dot.h

run: dot.elf
	karat run --time=dot $<

clean:
	$(RM) main.o dot.o dot.elf

.PHONY: run clean
