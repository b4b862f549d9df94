mod cl;
mod engine;
mod frame;
mod life;
mod picture;
