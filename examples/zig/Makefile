# Zig writes LLVM's bitcode, and karat-cc compiles and links that.
ZIG = zig
MCU = atmega328p

main.elf: main.bc
	karat-cc -mmcu=$(MCU) -O2 -Wno-override-module $< -o $@

main.bc: main.zig
	$(ZIG) build-obj -target avr-freestanding -mcpu $(MCU) -O ReleaseFast -fstrip \
	  -fno-emit-bin -femit-llvm-bc=$@ $<

run: main.elf
	karat run --time=mul256 $<

clean:
	$(RM) main.bc main.elf

.PHONY: run clean
