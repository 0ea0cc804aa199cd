int pitch() { return 2; }
template <class T> struct Layout { int pitch() const { return 3; } };
template <> struct Layout<char> { int pad = 0; };
struct Tile : Layout<char> { int at(int row) const { return row * pitch() + 1; } };

BEGIN_THREAD
PROBE s[Tile().at(lane)];
END_THREAD
