// Calls `kernel`, with the arguments and the input of avr_runner.c after IMAGE.
// Each line of output is the results in hex.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MostBuffers = 8, MostBytes = 32768, Marker = 0xa5 };

void kernel(void *, void *, void *, void *, void *, void *, void *, void *);

static _Alignas(16) uint8_t memory[MostBuffers][MostBytes + 8];

int main(int argc, char **argv) {
  int overlap = atoi(argv[1]), results = atoi(argv[2]), buffers = argc - 3;
  int length[MostBuffers] = {0};
  uint8_t *at[MostBuffers] = {0};
  for (int i = 0; i < buffers; ++i) {
    length[i] = atoi(argv[3 + i]);
    at[i] = memory[overlap && i == results + overlap - 1 ? 0 : i];
  }
  for (;;) {
    memset(memory, Marker, sizeof memory);
    for (int i = results; i < buffers; ++i)
      for (int byte = 0; byte < length[i]; ++byte)
        if (scanf(" %2hhx", at[i] + byte) != 1)
          return 0;
    kernel(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]);
    for (int i = 0; i < results; ++i) {
      if (memory[i][length[i]] != Marker) {
        fputs("the kernel writes past a result\n", stderr);
        return 1;
      }
      for (int byte = 0; byte < length[i]; ++byte)
        printf("%02x", memory[i][byte]);
    }
    putchar('\n');
  }
}
