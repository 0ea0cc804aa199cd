BEGIN_THREAD
PROBE *(int*)((char*)s + 8 * lane + 4);
END_THREAD
