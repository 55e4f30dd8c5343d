CFLAGS ?= -O2 -g -Wall -Wextra

@LIBRARY@: aircraft.c hardpoint.h Makefile
	$(CC) -std=c11 -shared -fPIC -fvisibility=hidden $(CFLAGS) -o $@ aircraft.c -lm

.PHONY: clean
clean:
	rm -f @LIBRARY@
