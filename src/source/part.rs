//! One declaration: what it is for, which names it defines, and which it uses.

use super::macros::{CONSTANT_WORDS, DEVICE_WORDS, Macros, TYPE_WORDS};
use super::syntax::{self, CLASS_WORDS, Function, text_at};
use super::tokens::Token;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Kernel,
    /// Anything else that says `__device__`, `__constant__` or the like.
    Device,
    /// A function with a body, that no kernel may call.
    HostFunction,
    /// A variable of the host's, or a declaration of one of its functions.
    Host,
    /// A type, a constant or the like, which either side may use.
    Doubtful,
    /// A member function that does not say `__device__`.
    Method,
    /// Any other member of a class.
    Field,
    Macro,
}

#[derive(Debug)]
pub struct Part {
    pub role: Role,
    /// A position among the unit's files.
    pub file: usize,
    pub lines: RangeInclusive<u32>,
    /// The bytes of each token. A directive between two tokens stays when they go.
    pub spans: Vec<Range<usize>>,
    /// Empty for what is used without its name, as an operator is.
    pub defines: Vec<String>,
    /// Its words. One after `::` is there with its qualifier too, as `std::swap`.
    pub uses: BTreeSet<String>,
    /// It makes names with `##`, so it may use any.
    pub makes_names: bool,
}

impl Part {
    /// `tokens` is not empty.
    pub fn new(role: Role, file: usize, tokens: &[Token], defines: &[&str]) -> Part {
        let mut uses = BTreeSet::new();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_word()) {
            uses.insert(token.text.to_owned());
            let opens_a_namespace = token.text == "using" && text_at(tokens, index + 1) == "namespace";
            if opens_a_namespace {
                uses.insert(format!("{}::*", text_at(tokens, index + 2)));
            } else if text_at(tokens, index + 1) == "::" {
                uses.insert(format!("{}::{}", token.text, text_at(tokens, index + 2)));
            }
        }
        Part {
            role,
            file,
            lines: tokens[0].line..=tokens[tokens.len() - 1].line,
            spans: tokens.iter().map(|token| token.at..token.end()).collect(),
            defines: defines.iter().map(|&name| name.into()).collect(),
            uses,
            makes_names: tokens.iter().any(|token| token.text == "##"),
        }
    }

    pub fn is_for_the_host(&self) -> bool {
        matches!(self.role, Role::HostFunction | Role::Host)
    }

    pub fn is_a_member(&self) -> bool {
        matches!(self.role, Role::Method | Role::Field)
    }
}

/// A declaration's tokens without their decorations, and what those show.
pub struct Declaration<'a, 'm> {
    pub tokens: Vec<Token<'a>>,
    pub function: Option<Function>,
    macros: &'m Macros,
}

impl<'a, 'm> Declaration<'a, 'm> {
    pub fn new(item: &[Token<'a>], macros: &'m Macros) -> Declaration<'a, 'm> {
        let tokens = syntax::undecorated(item);
        let function = syntax::function(&tokens, macros);
        Declaration { tokens, function, macros }
    }

    pub fn role(&self) -> Role {
        let Some(function) = self.function else { return self.role_of_a_type_or_variable() };
        // The body of a host function may hold a `__device__` lambda.
        let head = self.before(&["{"]);
        let has_a_body = head.len() < self.tokens.len();
        // With no type before it, `NAME(...);` is a macro or a `static_assert`.
        let is_a_call = function.name == 0 && !has_a_body;
        if has_a_body && self.macros.say(head, &["__global__"]) {
            Role::Kernel
        } else if self.macros.say(head, DEVICE_WORDS) {
            Role::Device
        } else if is_a_call || self.macros.say(&self.tokens[..function.name], &["constexpr", "typedef", "using"]) {
            Role::Doubtful
        } else if has_a_body {
            Role::HostFunction
        } else {
            Role::Host
        }
    }

    fn role_of_a_type_or_variable(&self) -> Role {
        let head = self.before(&["=", "{"]);
        let may_be_shared = [TYPE_WORDS, CONSTANT_WORDS, &["namespace", "template"]].concat();
        // A word by itself is a macro.
        let is_one_word = self.tokens.len() <= 2;
        if self.macros.say(&self.tokens, DEVICE_WORDS) {
            Role::Device
        } else if is_one_word || self.macros.say(head, &may_be_shared) {
            Role::Doubtful
        } else {
            Role::Host
        }
    }

    /// `None` for a member that is surely for the device.
    pub fn role_as_a_member(&self) -> Option<Role> {
        match self.role() {
            Role::Kernel | Role::Device => None,
            _ if self.function.is_some() => Some(Role::Method),
            _ => Some(Role::Field),
        }
    }

    fn before(&self, signs: &[&str]) -> &[Token<'a>] {
        let end = self.tokens.iter().position(|token| token.is_any(signs));
        &self.tokens[..end.unwrap_or(self.tokens.len())]
    }

    pub fn defines(&self) -> Vec<&'a str> {
        let tokens = &self.tokens;
        let Some(function) = self.function else {
            let opens_a_namespace = text_at(tokens, 0) == "using" && text_at(tokens, 1) == "namespace";
            let is_nameless = opens_a_namespace || tokens.len() <= 2;
            return if is_nameless { Vec::new() } else { syntax::declared_names(tokens) };
        };
        // A member that is defined outside its class is needed whenever the class is.
        let is_qualified = function.name > 0 && tokens[function.name - 1].text == "::";
        let name = &tokens[function.name];
        let is_made_by_a_macro = function.name == 0 || !name.is_word() || self.macros.takes_arguments(name);
        let is_nameless =
            is_made_by_a_macro || name.text == "operator" || (is_qualified && self.role() == Role::Device);
        if is_nameless { Vec::new() } else { vec![name.text] }
    }

    /// Where in the text the braces of a struct, class or union are.
    pub fn class_body(&self) -> Option<Range<usize>> {
        let head = self.before(&["=", "{"]);
        let is_a_class = head.iter().any(|token| token.is_any(CLASS_WORDS)) && !self.macros.say(head, &["enum"]);
        let open = syntax::outer_positions(&self.tokens).find(|&index| self.tokens[index].is_any(&["=", "{"]))?;
        let has_members = is_a_class && self.function.is_none() && self.tokens[open].text == "{";
        has_members.then(|| self.tokens[open].end()..self.tokens[syntax::closer(&self.tokens, open)].at)
    }
}
