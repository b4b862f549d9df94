//! The documents that a script works on, in order, each with a view of its own.

use anyhow::{Context as _, Result, ensure};

use super::colours::Colours;
use super::script_document::ScriptDocument;
use super::values::Int;
use crate::document::{Document, View};
use crate::engine::{Backend, Cancel};
use crate::life::Rect;

/// A script may add this many, which from one layer makes Golly's ten.
const MOST_ADDED: usize = 9;
/// That of a view which no window has shown.
const USUAL_VIEWPORT: [u32; 2] = [800, 600];

/// Tells a layer from all others of its run. Those that it starts with count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerKey(pub usize);

pub struct Layer {
    pub key: LayerKey,
    pub view: View,
    /// In place of the document's.
    pub name: Option<String>,
    pub(super) colours: Colours,
    /// Its place among the sheets.
    sheet: usize,
}

pub struct Layers {
    layers: Vec<Layer>,
    sheets: Vec<ScriptDocument>,
    current: usize,
    next_key: usize,
    most: usize,
    backend: Backend,
    cancel: Cancel,
}

impl Layers {
    pub fn new(documents: Vec<Document>, current: usize, backend: Backend, cancel: Cancel) -> Result<Self> {
        let most = documents.len() + MOST_ADDED;
        let sheets = Vec::new();
        let mut layers = Self { layers: Vec::new(), sheets, current, next_key: 0, most, backend, cancel };
        let shown = documents.get(current).map(|document| document.view().camera.view.size);
        let size = shown.filter(|&size| size != [1, 1]).unwrap_or(USUAL_VIEWPORT);
        for document in documents {
            let mut view = document.view().clone();
            view.camera.resize(size);
            let layer = layers.layer_of(Some(document), view);
            layers.layers.push(layer);
        }
        layers.switch_to(current)?;
        Ok(layers)
    }

    /// With no document, it shares the cells of the current layer.
    fn layer_of(&mut self, document: Option<Document>, view: View) -> Layer {
        let key = LayerKey(self.next_key);
        self.next_key += 1;
        let sheet = if document.is_some() { self.sheets.len() } else { self.layer().sheet };
        self.sheets
            .extend(document.map(|document| ScriptDocument::new(document, &self.backend, &self.cancel)));
        Layer { key, view, name: None, colours: Colours::default(), sheet }
    }

    pub fn all(&self) -> &[Layer] {
        &self.layers
    }

    pub fn all_mut(&mut self) -> &mut [Layer] {
        &mut self.layers
    }

    pub fn current(&self) -> usize {
        self.current
    }

    /// Rises whenever the layer's cells or file change.
    pub fn revision(&self, index: usize) -> u64 {
        self.sheets[self.layers[index].sheet].revision()
    }

    pub fn step_size(&self, index: usize) -> u128 {
        self.sheets[self.layers[index].sheet].step_size()
    }

    pub fn document(&mut self, index: usize) -> Result<&mut Document> {
        self.sheet_at(index).document()
    }

    /// For a tab to adopt.
    pub fn fork(&mut self, index: usize) -> Result<Document> {
        let document = self.document(index)?;
        document.checkpoint_if_due()?;
        Ok(document.fork())
    }

    pub(super) fn backend(&self) -> &Backend {
        &self.backend
    }

    pub(super) fn most(&self) -> usize {
        self.most
    }

    pub(super) fn layer(&mut self) -> &mut Layer {
        &mut self.layers[self.current]
    }

    #[inline]
    pub(super) fn sheet(&mut self) -> &mut ScriptDocument {
        self.sheet_at(self.current)
    }

    #[inline]
    fn sheet_at(&mut self, index: usize) -> &mut ScriptDocument {
        &mut self.sheets[self.layers[index].sheet]
    }

    /// The box around the selected cells.
    pub(super) fn selected_area(&self) -> Option<Rect> {
        self.layers[self.current].view.selection.as_ref().map(|selection| selection.area)
    }

    pub(super) fn required_selection(&self) -> Result<Rect> {
        self.selected_area().context("there is no selection")
    }

    /// A selection ends at the grid's edges, and clones share it.
    pub(super) fn select(&mut self, area: Option<Rect>) {
        let extent = self.sheet().rule().topology.extent();
        let (sheet, area) = (self.layer().sheet, area.and_then(|area| area.intersection(extent)));
        for layer in self.layers.iter_mut().filter(|layer| layer.sheet == sheet) {
            layer.view.selection = area.map(Into::into);
        }
    }

    /// With no index, the current one.
    pub(super) fn index(&self, index: Option<Int>) -> Result<usize> {
        index.map_or(Ok(self.current), |index| {
            index.within(0, self.layers.len() as i64 - 1, "a layer's index")
        })
    }

    pub(super) fn name(&self, index: usize) -> String {
        let layer = &self.layers[index];
        let name = layer.name.clone().or_else(|| self.sheets[layer.sheet].peek().title());
        name.unwrap_or_else(|| "untitled".to_owned())
    }

    pub(super) fn switch_to(&mut self, index: usize) -> Result<()> {
        self.sheet_at(index).prepare()?;
        self.current = index;
        Ok(())
    }

    /// After the current one, with its algorithm and view. With no document it is a clone. Returns its index.
    pub(super) fn add(&mut self, document: Option<Document>) -> Result<usize> {
        ensure!(self.layers.len() < self.most, "there can be at most {} layers", self.most);
        let (view, algorithm) = (self.layer().view.clone(), self.sheet().algorithm);
        let layer = Layer { colours: self.layer().colours.clone(), ..self.layer_of(document, view) };
        self.layers.insert(self.current + 1, layer);
        self.switch_to(self.current + 1)?;
        self.sheet().set_algorithm(algorithm);
        Ok(self.current)
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        ensure!(self.layers.len() > 1, "the only layer cannot be deleted");
        let next = self.current.checked_sub(1).unwrap_or(1);
        self.sheet_at(next).prepare()?;
        let sheet = self.layers.remove(self.current).sheet;
        if self.layers.iter().all(|layer| layer.sheet != sheet) {
            self.sheets.remove(sheet);
            self.layers.iter_mut().for_each(|layer| layer.sheet -= usize::from(layer.sheet > sheet));
        }
        self.current = self.current.saturating_sub(1);
        Ok(())
    }

    pub(super) fn move_layer(&mut self, from: usize, to: usize) -> Result<()> {
        self.sheet_at(from).prepare()?;
        let layer = self.layers.remove(from);
        self.layers.insert(to, layer);
        self.current = to;
        Ok(())
    }
}
