//! The documents that a script works on, in order, each with a view of its own.

use anyhow::{Context as _, Result, ensure};

use super::layer_colours::LayerColours;
use super::script_document::ScriptDocument;
use super::values::Int;
use crate::document::{Document, View};
use crate::engine::{Backend, Cancel};
use crate::life::Rect;

/// A script may add this many layers, which from one makes Golly's ten.
const MAX_ADDED_LAYERS: usize = 9;
/// The size of a view that no window has shown.
const DEFAULT_VIEWPORT_PIXELS: [u32; 2] = [800, 600];

/// Tells a layer from all others of its run. Those that it starts with count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerKey(pub usize);

/// One of Golly's layers: a view of a document, which its clones share.
pub struct Layer {
    pub key: LayerKey,
    pub view: View,
    /// The name that the script has given, in place of the document's.
    pub name: Option<String>,
    pub(super) colours: LayerColours,
    /// Its place in `Layers::documents`.
    document_index: usize,
}

/// The layers of one run of a script, and the documents that they show.
///
/// The host makes this, lends it to the script, and reads the result from it at the end. There is always at least one
/// layer. Every document belongs to at least one, and the current layer's document has been prepared.
pub struct Layers {
    layers: Vec<Layer>,
    documents: Vec<ScriptDocument>,
    current: usize,
    next_key: usize,
    max_count: usize,
    backend: Backend,
    cancel: Cancel,
}

impl Layers {
    pub fn new(documents: Vec<Document>, current: usize, backend: Backend, cancel: Cancel) -> Result<Self> {
        let max_count = documents.len() + MAX_ADDED_LAYERS;
        let mut layers = Self {
            layers: Vec::new(),
            documents: Vec::new(),
            current,
            next_key: 0,
            max_count,
            backend,
            cancel,
        };
        let shown = documents.get(current).map(|document| document.view().camera.view.size);
        let size = shown.filter(|&size| size != [1, 1]).unwrap_or(DEFAULT_VIEWPORT_PIXELS);
        for document in documents {
            let mut view = document.view().clone();
            view.camera.resize(size);
            let layer = layers.layer_of(Some(document), view);
            layers.layers.push(layer);
        }
        layers.switch_to(current)?;
        Ok(layers)
    }

    /// Makes a layer, but gives it no place in the order. With no document, it shares that of the current layer.
    fn layer_of(&mut self, document: Option<Document>, view: View) -> Layer {
        let key = LayerKey(self.next_key);
        self.next_key += 1;
        let document_index = match document {
            Some(document) => {
                self.documents.push(ScriptDocument::new(document, &self.backend, &self.cancel));
                self.documents.len() - 1
            }
            None => self.layer().document_index,
        };
        Layer { key, view, name: None, colours: LayerColours::default(), document_index }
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
        self.documents[self.layers[index].document_index].revision()
    }

    pub fn step_size(&self, index: usize) -> u128 {
        self.documents[self.layers[index].document_index].step_size()
    }

    /// The document of a layer, with all of the script's writes in it.
    pub fn document(&mut self, index: usize) -> Result<&mut Document> {
        self.document_at(index).for_reading()
    }

    /// A copy of a layer's document, for a tab to adopt.
    pub fn fork(&mut self, index: usize) -> Result<Document> {
        let document = self.document(index)?;
        document.checkpoint_if_due()?;
        Ok(document.fork())
    }

    pub(super) fn backend(&self) -> &Backend {
        &self.backend
    }

    pub(super) fn max_count(&self) -> usize {
        self.max_count
    }

    pub(super) fn layer(&mut self) -> &mut Layer {
        &mut self.layers[self.current]
    }

    #[inline]
    pub(super) fn current_document(&mut self) -> &mut ScriptDocument {
        self.document_at(self.current)
    }

    #[inline]
    fn document_at(&mut self, index: usize) -> &mut ScriptDocument {
        &mut self.documents[self.layers[index].document_index]
    }

    /// The box around the selected cells.
    pub(super) fn selected_area(&self) -> Option<Rect> {
        self.layers[self.current].view.selection.as_ref().map(|selection| selection.area)
    }

    pub(super) fn required_selection(&self) -> Result<Rect> {
        self.selected_area().context("there is no selection")
    }

    /// Sets the selection of the current layer and of its clones. It ends at the grid's edges.
    pub(super) fn select(&mut self, area: Option<Rect>) {
        let extent = self.current_document().rule().topology.extent();
        let area = area.and_then(|area| area.intersection(extent));
        let document_index = self.layer().document_index;
        for layer in self.layers.iter_mut().filter(|layer| layer.document_index == document_index) {
            layer.view.selection = area.map(Into::into);
        }
    }

    /// Checks an index that the script has given. With none, it is the current layer's.
    pub(super) fn index(&self, index: Option<Int>) -> Result<usize> {
        match index {
            Some(index) => index.within(0, self.layers.len() as i64 - 1, "a layer's index"),
            None => Ok(self.current),
        }
    }

    pub(super) fn name(&self, index: usize) -> String {
        let layer = &self.layers[index];
        let name = layer.name.clone().or_else(|| self.documents[layer.document_index].peek().title());
        name.unwrap_or_else(|| "untitled".to_owned())
    }

    pub(super) fn switch_to(&mut self, index: usize) -> Result<()> {
        self.document_at(index).prepare()?;
        self.current = index;
        Ok(())
    }

    /// Adds a layer after the current one, with its algorithm and view, and switches to it. With no document it is a
    /// clone. Returns its index.
    pub(super) fn add(&mut self, document: Option<Document>) -> Result<usize> {
        ensure!(self.layers.len() < self.max_count, "there can be at most {} layers", self.max_count);
        let view = self.layer().view.clone();
        let algorithm = self.current_document().algorithm;
        let layer = Layer { colours: self.layer().colours.clone(), ..self.layer_of(document, view) };
        self.layers.insert(self.current + 1, layer);
        self.switch_to(self.current + 1)?;
        self.current_document().set_algorithm(algorithm);
        Ok(self.current)
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        ensure!(self.layers.len() > 1, "the only layer cannot be deleted");
        let next = self.current.checked_sub(1).unwrap_or(1);
        self.document_at(next).prepare()?;
        let document_index = self.layers.remove(self.current).document_index;
        if self.layers.iter().all(|layer| layer.document_index != document_index) {
            self.documents.remove(document_index);
            for layer in &mut self.layers {
                if layer.document_index > document_index {
                    layer.document_index -= 1;
                }
            }
        }
        self.current = self.current.saturating_sub(1);
        Ok(())
    }

    pub(super) fn move_layer(&mut self, from: usize, to: usize) -> Result<()> {
        self.document_at(from).prepare()?;
        let layer = self.layers.remove(from);
        self.layers.insert(to, layer);
        self.current = to;
        Ok(())
    }
}
