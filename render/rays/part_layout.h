// What the host shares with part.h.

// A pass that draws what the full program does, for one block. Only raylume-mpi runs it, so it follows the others.
#define PROGRAM_PART PROGRAM_COUNT

#define PART_HEADER_VECTORS 16
#define FRAGMENT_WORDS 5
