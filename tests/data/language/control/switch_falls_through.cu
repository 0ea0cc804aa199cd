BEGIN_THREAD
int i = 0;
switch (lane % 4) {
  case 3:
    i += 2;
  case 2:
    i += 2;
  case 1:
    i += 2;
    break;
  default:
    i = 0;
}
PROBE s[lane / 4 * 8 + i + 1];
END_THREAD
