BEGIN_THREAD
int index = lane;
union { int* pointer; size_t number; } both;
both.pointer = &index;
*(int*)both.number = 2 * lane;
PROBE s[index];
END_THREAD
