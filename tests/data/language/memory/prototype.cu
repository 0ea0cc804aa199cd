int at(int (*)[2], int);

BEGIN_THREAD
at((int (*)[2])s, lane);
END_THREAD

int at(int (*rows)[2], int i) { return PROBE rows[i][1]; }
