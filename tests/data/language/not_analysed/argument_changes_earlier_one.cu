BEGIN_THREAD
int i = lane;
int a[2] = {i, ++i};
s[a[0]];
END_THREAD
