#pragma pack(push, 1)
struct A {
  char c;
  int i;
};
#pragma pack(pop)
struct B {
  char c;
  int i;
};

BEGIN_THREAD
PROBE s[(sizeof(A) - 3) * lane + sizeof(B) / 8];
END_THREAD
