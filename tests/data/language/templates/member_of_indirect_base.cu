template <class T> struct Layout { int pitch = 2; static constexpr int pad = 1; };
template <class T> struct Padded : Layout<T> {};
struct Tile : Padded<int> { int at(int row) const { return row * pitch + pad; } };

BEGIN_THREAD
PROBE s[Tile().at(lane)];
END_THREAD
