mod cl;
mod engine;
mod filter;
mod frame;
mod life;
mod media;
mod picture;
