BEGIN_THREAD
PROBE s[(int)ceilf(lane * 2 + 0.5f)];
END_THREAD
