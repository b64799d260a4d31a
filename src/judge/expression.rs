//! The arithmetic in exercise.toml, which is a subset of Rust's.

use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::BTreeMap;
use syn::{BinOp, Expr, ExprBinary, ExprLit, ExprMethodCall, ExprUnary, Lit, UnOp};

pub type Variables = BTreeMap<String, f64>;

/// What `/` means.
#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Exact,
    RoundedDown,
}

/// A count of something. Division rounds down.
pub fn size(text: &str, variables: &Variables) -> Result<u64> {
    let value = evaluate(text, variables, Division::RoundedDown)?;
    ensure!((0.0..1e15).contains(&value) && value.fract() == 0.0, "`{text}` is {value}, which is not a size");
    Ok(value as u64)
}

pub fn evaluate(text: &str, variables: &Variables, division: Division) -> Result<f64> {
    Evaluator { variables, division }.text(text).with_context(|| format!("cannot work out `{text}`"))
}

struct Evaluator<'a> {
    variables: &'a Variables,
    division: Division,
}

impl Evaluator<'_> {
    fn text(&self, text: &str) -> Result<f64> {
        let expression = syn::parse_str(text).map_err(|error| anyhow!("{error}"))?;
        self.value(&expression)
    }

    fn value(&self, expression: &Expr) -> Result<f64> {
        match expression {
            Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_digits().parse()?),
            Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => Ok(number.base10_digits().parse()?),
            Expr::Paren(inner) => self.value(&inner.expr),
            Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => Ok(-self.value(expr)?),
            Expr::Path(path) => {
                let name = path.path.get_ident().map(ToString::to_string).unwrap_or_default();
                self.variables.get(&name).copied().with_context(|| format!("there is no variable `{name}`"))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::MethodCall(call) if call.args.len() == 1 => self.method(call),
            _ => bail!("it may hold only numbers, variables, + - * / % ( ), .div_ceil(), .min() and .max()"),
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
            _ => bail!("the operators are + - * / and %"),
        })
    }

    fn method(&self, call: &ExprMethodCall) -> Result<f64> {
        let receiver = self.value(&call.receiver)?;
        let argument = self.value(&call.args[0])?;
        Ok(match call.method.to_string().as_str() {
            "div_ceil" => (receiver / argument).ceil(),
            "min" => receiver.min(argument),
            "max" => receiver.max(argument),
            _ => bail!("the methods are div_ceil, min and max"),
        })
    }
}
