package main

// Where there is a C compiler, the flag library's import of net links the C runtime, and glibc then
// reserves 64 MiB of addresses for each thread. Under `ulimit -v` of 1 GB that would abort the
// program at random, before main. Without cgo this file is left out, and is not needed.

/*
#include <malloc.h>

__attribute__((constructor)) static void share_one_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
