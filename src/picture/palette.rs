pub struct Palette;
