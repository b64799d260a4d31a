//! The numbered nodes at the end of the IR, such as `!7 = !DILocation(line: 3, scope: !4)`. Most are
//! never needed, so a node is kept as text, and read when it is asked for.

use super::cursor::Cursor;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// `!7`
    pub fn read(text: &str) -> Option<NodeId> {
        text.strip_prefix('!')?.parse().ok().map(NodeId)
    }
}

#[derive(Default)]
pub struct Metadata<'a> {
    texts: FxHashMap<NodeId, &'a str>,
}

impl<'a> Metadata<'a> {
    pub(super) fn add(&mut self, line: &'a str) {
        if let Some((id, text)) = line.split_once(" = ")
            && let Some(id) = NodeId::read(id)
        {
            self.texts.insert(id, text);
        }
    }

    pub fn node(&self, id: NodeId) -> Node<'_, 'a> {
        Node { metadata: self, text: self.texts.get(&id).unwrap_or(&"") }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_, 'a>> {
        self.texts.values().map(|text| Node { metadata: self, text })
    }
}

#[derive(Clone, Copy)]
pub struct Node<'m, 'a> {
    metadata: &'m Metadata<'a>,
    text: &'a str,
}

impl<'m, 'a> Node<'m, 'a> {
    fn tokens(self) -> impl Iterator<Item = &'a str> {
        let mut cursor = Cursor::new(self.text);
        std::iter::from_fn(move || cursor.take())
    }

    /// The value of a field, without any quotes.
    pub fn text(self, field: &str) -> Option<&'a str> {
        let mut tokens = self.tokens();
        while let Some(token) = tokens.next() {
            if token == field && tokens.next() == Some(":") {
                return Some(tokens.next()?.trim_matches('"'));
            }
        }
        None
    }

    /// A field that is left out is zero.
    pub fn number(self, field: &str) -> u64 {
        self.text(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    pub fn id(self, field: &str) -> Option<NodeId> {
        NodeId::read(self.text(field)?)
    }

    pub fn child(self, field: &str) -> Option<Node<'m, 'a>> {
        Some(self.metadata.node(self.id(field)?))
    }

    /// The nodes in a list, such as `!{!1, !2}`.
    pub fn items(self) -> impl Iterator<Item = Node<'m, 'a>> {
        self.tokens().filter_map(NodeId::read).map(|id| self.metadata.node(id))
    }

    /// The first string in a list.
    pub fn first_string(self) -> Option<&'a str> {
        self.tokens().find_map(|token| token.strip_prefix("!\"")?.strip_suffix('"'))
    }
}
