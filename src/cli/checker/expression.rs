//! The arithmetic in exercise.toml, which is a subset of Rust's.

use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use syn::{BinOp, Expr, Lit, UnOp};

pub type Variables = BTreeMap<String, f64>;

/// Division rounds down.
pub fn whole(text: &str, variables: &Variables) -> Result<u64> {
    let value = evaluate(text, variables, true)?;
    ensure!((0.0..1e15).contains(&value) && value.fract() == 0.0, "`{text}` is {value}, which is not a size");
    Ok(value as u64)
}

pub fn evaluate(text: &str, variables: &Variables, round_down: bool) -> Result<f64> {
    let parsed = syn::parse_str(text).map_err(|error| anyhow::anyhow!("{error}"));
    parsed
        .and_then(|expression| value(&expression, variables, round_down))
        .with_context(|| format!("cannot work out `{text}`"))
}

fn value(expression: &Expr, variables: &Variables, round_down: bool) -> Result<f64> {
    let of = |inner| value(inner, variables, round_down);
    Ok(match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_digits().parse()?,
        Expr::Lit(syn::ExprLit { lit: Lit::Float(number), .. }) => number.base10_digits().parse()?,
        Expr::Paren(inner) => of(&inner.expr)?,
        Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr, .. }) => -of(expr)?,
        Expr::Path(path) => {
            let name = path.path.get_ident().map(ToString::to_string).unwrap_or_default();
            *variables.get(&name).with_context(|| format!("there is no variable `{name}`"))?
        }
        Expr::Binary(binary) => match (of(&binary.left)?, binary.op, of(&binary.right)?) {
            (a, BinOp::Add(_), b) => a + b,
            (a, BinOp::Sub(_), b) => a - b,
            (a, BinOp::Mul(_), b) => a * b,
            (0.0, BinOp::Div(_), _) => 0.0,
            (a, BinOp::Div(_), b) if round_down => (a / b).floor(),
            (a, BinOp::Div(_), b) => a / b,
            (a, BinOp::Rem(_), b) => a % b,
            _ => bail!("the operators are + - * / and %"),
        },
        Expr::MethodCall(call) if call.args.len() == 1 => {
            match (of(&call.receiver)?, call.method.to_string().as_str(), of(&call.args[0])?) {
                (a, "div_ceil", b) => (a / b).ceil(),
                (a, "min", b) => a.min(b),
                (a, "max", b) => a.max(b),
                _ => bail!("the methods are div_ceil, min and max"),
            }
        }
        _ => bail!("it may hold only numbers, variables, + - * / % ( ), .div_ceil(), .min() and .max()"),
    })
}
