//! The arithmetic in exercise.toml, which is a subset of Rust's.
//!
//! Every value is an `f64`. A condition is 1 if it holds, and 0 if not.

use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::BTreeMap;
use syn::ext::IdentExt;
use syn::{BinOp, Expr, ExprBinary, ExprIndex, ExprLit, ExprMethodCall, ExprUnary, Lit, UnOp};

pub type Variables = BTreeMap<String, f64>;

/// What `/` means.
#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Exact,
    RoundedDown,
}

/// What the names in an expression stand for.
pub trait Scope {
    fn variable(&self, name: &str) -> Option<f64>;

    /// `None` if there is no such array.
    fn element(&self, _array: &str, _index: f64) -> Option<f64> {
        None
    }

    /// What `==` means.
    fn are_equal(&self, left: f64, right: f64) -> bool {
        left == right
    }
}

impl Scope for Variables {
    fn variable(&self, name: &str) -> Option<f64> {
        self.get(name).copied()
    }
}

/// A count of something. Division rounds down.
pub fn size(text: &str, variables: &Variables) -> Result<u64> {
    let value = evaluate(text, variables, Division::RoundedDown)?;
    ensure!((0.0..1e15).contains(&value) && value.fract() == 0.0, "`{text}` is {value}, which is not a size");
    Ok(value as u64)
}

pub fn evaluate(text: &str, variables: &Variables, division: Division) -> Result<f64> {
    Expression::parse(text)?.value(variables, division)
}

/// Read once, to be worked out many times.
pub struct Expression<'a> {
    text: &'a str,
    tree: Expr,
}

impl<'a> Expression<'a> {
    pub fn parse(text: &'a str) -> Result<Expression<'a>> {
        let tree =
            syn::parse_str(&with_in_as_a_name(text)).map_err(|error| anyhow!("cannot read `{text}`: {error}"))?;
        Ok(Expression { text, tree })
    }

    pub fn value(&self, scope: &dyn Scope, division: Division) -> Result<f64> {
        Evaluator { scope, division }.value(&self.tree).with_context(|| format!("cannot work out `{}`", self.text))
    }
}

/// `in` is the usual name of a kernel's input, and a keyword of Rust.
fn with_in_as_a_name(text: &str) -> String {
    let ends_a_word = |next: char| !next.is_alphanumeric() && next != '_';
    let mut escaped = String::new();
    for piece in text.split_inclusive(ends_a_word) {
        if piece.trim_end_matches(ends_a_word) == "in" {
            escaped += "r#";
        }
        escaped += piece;
    }
    escaped
}

struct Evaluator<'a> {
    scope: &'a dyn Scope,
    division: Division,
}

impl Evaluator<'_> {
    fn value(&self, expression: &Expr) -> Result<f64> {
        match expression {
            Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_digits().parse()?),
            Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => Ok(number.base10_digits().parse()?),
            Expr::Paren(inner) => self.value(&inner.expr),
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => Ok(-self.value(expr)?),
            Expr::Path(_) => {
                let name = name_of(expression)?;
                self.scope.variable(&name).with_context(|| format!("there is no variable `{name}`"))
            }
            Expr::Index(ExprIndex { expr, index, .. }) => {
                let array = name_of(expr)?;
                self.scope.element(&array, self.value(index)?).with_context(|| format!("there is no array `{array}`"))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::MethodCall(call) => self.method(call),
            _ => bail!("it may hold only numbers, variables, elements, operators, brackets and methods"),
        }
    }

    fn binary(&self, binary: &ExprBinary) -> Result<f64> {
        let left = self.value(&binary.left)?;
        let right = self.value(&binary.right)?;
        Ok(match binary.op {
            BinOp::Add(_) => left + right,
            BinOp::Sub(_) => left - right,
            BinOp::Mul(_) => left * right,
            // A kernel that makes no requests has no conflicts for each of them, where 0 / 0 would be NaN.
            BinOp::Div(_) if left == 0.0 => 0.0,
            BinOp::Div(_) if self.division == Division::RoundedDown => (left / right).floor(),
            BinOp::Div(_) => left / right,
            BinOp::Rem(_) => left % right,
            other => self.condition(left, other, right)?.into(),
        })
    }

    fn condition(&self, left: f64, operator: BinOp, right: f64) -> Result<bool> {
        Ok(match operator {
            BinOp::Eq(_) => self.scope.are_equal(left, right),
            BinOp::Lt(_) => left < right,
            BinOp::Le(_) => left <= right,
            BinOp::Gt(_) => left > right,
            BinOp::Ge(_) => left >= right,
            BinOp::And(_) => left != 0.0 && right != 0.0,
            BinOp::Or(_) => left != 0.0 || right != 0.0,
            _ => bail!("the operators are + - * / % == < <= > >= && and ||"),
        })
    }

    fn method(&self, call: &ExprMethodCall) -> Result<f64> {
        let receiver = self.value(&call.receiver)?;
        let arguments = call.args.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        Ok(match (call.method.to_string().as_str(), arguments.as_slice()) {
            ("abs", []) => receiver.abs(),
            ("div_ceil", &[divisor]) => (receiver / divisor).ceil(),
            ("min", &[other]) => receiver.min(other),
            ("max", &[other]) => receiver.max(other),
            _ => bail!("the methods are abs(), div_ceil(x), min(x) and max(x)"),
        })
    }
}

fn name_of(expression: &Expr) -> Result<String> {
    let Expr::Path(path) = expression else { bail!("only a name can be indexed") };
    Ok(path.path.get_ident().context("a name is a single word")?.unraw().to_string())
}
