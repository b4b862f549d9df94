//! The folders of the library, each inside its parent.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::collapsing_header::paint_default_icon;
use egui::{Align, Label, Layout, Rect, Role, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2};

use super::rows::{HEADING_HEIGHT, Rows};
use crate::library::Listed;

/// The folders that hold patterns, and which of them are open. A folder is known by its index.
#[derive(Default)]
pub struct FolderTree {
    folders: Vec<Folder>,
    roots: Vec<usize>,
}

struct Folder {
    title: String,
    path: PathBuf,
    depth: usize,
    subfolders: Vec<usize>,
    /// The indices of the files that lie directly in it.
    files: Vec<usize>,
    is_open: bool,
}

impl FolderTree {
    /// Adds a folder at the top of the list, with the files under it. Their indices begin at `first_index`.
    pub fn add_root(&mut self, title: String, path: &Path, files: &[Listed], first_index: usize) {
        let root = self.add_folder(title, path, 0);
        self.roots.push(root);
        let mut known = HashMap::from([(path, root)]);
        for (index, file) in (first_index..).zip(files) {
            let unknown: Vec<&Path> =
                file.path.ancestors().skip(1).take_while(|folder| !known.contains_key(folder)).collect();
            let nearest_known = file.path.ancestors().nth(unknown.len() + 1);
            let mut parent = nearest_known.map_or(root, |folder| known[folder]);
            for path in unknown.into_iter().rev() {
                let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let folder = self.add_folder(title, path, self.folders[parent].depth + 1);
                self.folders[parent].subfolders.push(folder);
                known.insert(path, folder);
                parent = folder;
            }
            self.folders[parent].files.push(index);
        }
    }

    fn add_folder(&mut self, title: String, path: &Path, depth: usize) -> usize {
        let path = path.to_owned();
        self.folders.push(Folder {
            title,
            path,
            depth,
            subfolders: Vec::new(),
            files: Vec::new(),
            is_open: false,
        });
        self.folders.len() - 1
    }

    pub fn toggle(&mut self, folder: usize) {
        self.folders[folder].is_open = !self.folders[folder].is_open;
    }

    /// The headings of the folders that can be seen, each followed by its contents if it is open.
    pub fn rows(&self) -> Rows {
        let mut rows = Rows::default();
        for &root in &self.roots {
            self.add_rows(root, &mut rows);
        }
        rows
    }

    fn add_rows(&self, index: usize, rows: &mut Rows) {
        let folder = &self.folders[index];
        rows.add_folder(index);
        if folder.is_open {
            for &subfolder in &folder.subfolders {
                self.add_rows(subfolder, rows);
            }
            rows.add_cards(&folder.files);
        }
    }

    /// Draws a folder's heading, and returns whether it was clicked. Only headings are indented, so that a whole row of
    /// cards fits under each.
    pub fn show_heading(&self, ui: &mut Ui, index: usize) -> bool {
        let Folder { title, path, depth, is_open, .. } = &self.folders[index];
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEADING_HEIGHT), Sense::click());
        response
            .widget_info(|| WidgetInfo::selected(Role::Button, true, *is_open, format!("Folder {title}")));
        let indent = 12.0 * (*depth).min(8) as f32;
        let arrow = Rect::from_center_size(rect.left_center() + vec2(indent + 7.0, 0.0), Vec2::splat(12.0));
        paint_default_icon(ui, f32::from(*is_open), &response.clone().with_new_rect(arrow));
        let room = rect.with_min_x(arrow.right() + 5.0);
        let builder = UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Center));
        ui.new_child(builder).add(Label::new(title).truncate().show_tooltip_when_elided(false));
        response.on_hover_text(path.to_string_lossy()).clicked()
    }
}
