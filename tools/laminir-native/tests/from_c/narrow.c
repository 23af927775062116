// The narrow integers are declared wider here, so that the bits above them show. A result needs only whole bytes.
#include <stdio.h>

void give(int x);
unsigned char bit(int x);
signed char byte(int x);
int widen(int byte);

void take(int bit, int byte, int unsigned_byte, int half) { printf("given %d %d %d %d\n", bit, byte, unsigned_byte, half); }

int main(void) {
  give(0x1234fe);
  printf("returned %d %d\n", bit(0x1234fe), byte(0x1234fe));
  printf("widened %d\n", widen(0xfe));
}
