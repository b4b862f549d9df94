//! A film in a tab, and the text tool.

use std::time::{Duration, Instant};

use super::*;
use crate::document::{Lettering, Photo};
use crate::media::{EncodeSettings, save_frames};
use crate::picture::Image;

/// Lets the workspace run until its film is as wanted.
fn wait_for(user: &mut User, is_wanted: impl Fn(&Photo) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !user.interface().status().active().photo.as_ref().is_some_and(&is_wanted) {
        assert!(
            Instant::now() < deadline,
            "{:?}",
            user.interface().status().active().photo.as_ref().map(|photo| photo.playhead)
        );
        user.0.state_mut().driver.workspace.tick(Instant::now());
        user.0.step();
    }
    user.wait();
}

#[test]
fn a_film_plays_steps_and_seeks() {
    let folder = tempfile::tempdir().unwrap();
    let look = Look::default();
    let mut user = User::new();
    let path = folder.path().join("a.gif");
    let mut frames = (0..9).map(|red| Image { size: [1, 1], pixels: vec![[red, 0, 0, 255]] });
    save_frames(&EncodeSettings::new([1, 1], 9, 25, &look), &path, &mut || Ok(frames.next().unwrap()))
        .unwrap();
    user.interface().chose(files::Purpose::Open, path);
    wait_for(&mut user, |photo| photo.playhead.is_playing && photo.image.pixels[0][0] > 0);

    let stands_at = |number: u8| {
        move |photo: &Photo| {
            photo.image.pixels[0][0] == number
                && photo.playhead.start == u64::from(number)
                && !photo.playhead.is_playing
        }
    };
    user.press(Modifiers::NONE, Key::Enter);
    user.click("Position");
    wait_for(&mut user, stands_at(4));
    for (key, number) in [(Key::Space, 5), (Key::B, 4), (Key::B, 3), (Key::R, 0)] {
        user.press(Modifiers::NONE, key);
        wait_for(&mut user, stands_at(number));
    }
}

#[test]
fn typed_lines_are_stamped_as_cells() {
    let mut user = User::new();
    user.click("Text");
    user.write("Hi");
    user.press(Modifiers::SHIFT, Key::Enter);
    user.write("e");
    user.press(Modifiers::NONE, Key::Enter);
    user.drag(&[(0, 0)]);
    let written = Lettering { text: "Hi\ne".to_owned(), ..Lettering::default() }.cells().unwrap();
    assert_eq!(user.cells().len(), written.points().len());
    assert!(written.stats().bounds.unwrap().height() > 32);
}
