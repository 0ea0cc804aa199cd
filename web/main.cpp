#include "window/launch.h"

int main() { return bankscope::runWindow({}); }
