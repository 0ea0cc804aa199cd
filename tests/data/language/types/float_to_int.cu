BEGIN_THREAD
PROBE s[(int)(lane * 2.0f + 1.75f)];
END_THREAD
