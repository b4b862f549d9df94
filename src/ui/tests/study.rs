//! The Study page, and a pattern's comments and labels.

use super::*;

impl User {
    fn studying(text: &str) -> Self {
        let mut user = Self::new();
        user.interface().paste_text(text.to_owned(), true);
        user.wait();
        user
    }

    fn study_by(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
        self.0.state_mut().driver.wait();
        self.wait();
    }

    /// The places of all texts that were painted in the last frame and begin with these letters.
    fn painted_texts(&self, start: &str) -> Vec<egui::Rect> {
        let place = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            egui::Shape::Text(text) if text.galley.text().starts_with(start) => {
                Some(text.galley.rect.translate(text.pos.to_vec2()))
            }
            _ => None,
        };
        self.0.output().shapes.iter().filter_map(place).collect()
    }
}

#[test]
fn the_page_fits_the_smallest_window_and_keeps_the_figures_of_experts_folded() {
    let mut user = User::studying("bo$2bo$3o!");
    let size = egui::Vec2::from(SMALLEST_WINDOW.map(|side| side as f32));
    user.0.set_size(size);
    user.wait();
    user.click("Study page");
    let last = user.0.get_by_label("About this pattern").rect();
    assert!(last.bottom() < size.y - 30.0 && last.right() <= size.x, "{last:?}");

    user.study_by(Key::F6);
    assert!(user.0.query_by_label("Spaceship, c/4 diagonal, period 4 (glider)").is_some());
    assert!(user.0.query_by_label("Copy apgcode: xq4_153").is_none());
    user.click("Figures and code");
    assert!(user.0.query_by_label("Copy apgcode: xq4_153").is_some());
}

#[test]
fn a_table_in_the_comments_keeps_its_lines_and_columns() {
    let rule = "-".repeat(90);
    let mut user = User::studying(&format!("#C   iii  | 1\n#C {rule}\n#C   WWW  | 2\n3o!"));
    user.study_by(Key::F6);
    let is_table = |clipped: &&egui::epaint::ClippedShape| matches!(&clipped.shape, egui::Shape::Text(text) if text.galley.text().starts_with("  iii"));
    let egui::Shape::Text(table) = &user.0.output().shapes.iter().find(is_table).unwrap().shape else {
        panic!()
    };
    let widths: Vec<f32> = table.galley.rows.iter().map(|row| row.size.x).collect();
    assert_eq!(widths.len(), 3);
    assert_eq!(widths[0], widths[2]);
}

#[test]
fn crowded_labels_never_cover_each_other_and_all_show_from_nearby() {
    let label = |cell: Point| format!("#C @label {} {} tag {}\n", 4 * cell.x, 4 * cell.y, cell.x);
    let labels: String = Rect::centred(100, 100).points().map(label).collect();
    let mut user = User::studying(&format!("{labels}3o!"));
    for zoom in [1.0, 4.0, 32.0] {
        user.view().camera.view.zoom = zoom;
        user.wait();
        let plates = user.painted_texts("tag ");
        assert!((10..300).contains(&plates.len()), "{} at {zoom}", plates.len());
        for (index, plate) in plates.iter().enumerate() {
            assert!(plates[..index].iter().all(|other| !other.intersects(*plate)));
        }
    }
    let plates = user.painted_texts("tag ");
    for cell in Rect::centred(3, 3).points() {
        let above = user.over(4 * cell.x, 4 * cell.y) - vec2(0.0, 22.0);
        assert!(plates.iter().any(|plate| plate.contains(above)), "{cell:?}");
    }
}
