CFLAGS ?= -O2 -g -Wall -Wextra

# The library appears under its own name only once it is whole.
@LIBRARY@: @MAIN@ hardpoint.h Makefile
	$(CC) -std=c11 -shared -fPIC -fvisibility=hidden $(CFLAGS) -o .$@.part @MAIN@ -lm
	mv .$@.part $@

.PHONY: clean
clean:
	rm -f @LIBRARY@
