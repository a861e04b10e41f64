"""Like the real platform, this names its programs after the `pre:` scripts have run, and builds with -flto."""

from SCons.Script import Default, DefaultEnvironment

env = DefaultEnvironment()
env.Replace(CC="avr-gcc", CXX="avr-g++", AR="avr-gcc-ar", RANLIB="avr-gcc-ranlib", PROGSUFFIX=".elf")
flags = ["-mmcu=$BOARD_MCU", "-Os", "-flto"]
env.Append(CCFLAGS=flags, LINKFLAGS=[*flags, "-fuse-linker-plugin"])
Default(env.BuildProgram())
