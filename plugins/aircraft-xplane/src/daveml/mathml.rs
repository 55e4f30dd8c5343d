//! The MathML of a `calculation`.

use std::f64::consts::{E, PI};

use hardpoint_files::Result;

use super::{Element, Ids};
use crate::graph::{Expr, Function, math};

pub fn expression(element: Element, ids: &Ids) -> Result<Expr> {
    match element.name() {
        "ci" => ids.find(&element.content(), element).map(Expr::from),
        "cn" => constant(element).map(Expr::from),
        "pi" => Ok(PI.into()),
        "exponentiale" => Ok(E.into()),
        "true" => Ok(1.0.into()),
        "false" => Ok(0.0.into()),
        "piecewise" => piecewise(element, ids),
        "apply" => apply(element, ids),
        "calculation" | "math" | "otherwise" | "degree" | "logbase" => {
            let [only] = operands(element)?;
            expression(only, ids)
        }
        other => Err(element.error(format_args!("expected an expression, not <{other}>"))),
    }
}

fn operands<const N: usize>(element: Element) -> Result<[Element; N]> {
    let all: Vec<Element> = element.children().collect();
    let (name, count) = (element.name(), all.len());
    all.try_into()
        .map_err(|_| element.error(format_args!("<{name}> must hold {N}, not {count}, elements")))
}

fn constant(element: Element) -> Result<f64> {
    if element.attribute("base").is_some_and(|base| base != "10") {
        return Err(element.error("only numbers in base 10 are read"));
    }
    let number = match (element.attribute("type").unwrap_or("real"), &element.numbers()?[..]) {
        ("real" | "integer" | "double" | "e-notation", &[number]) => Some(number),
        ("e-notation", [mantissa, exponent]) => {
            hardpoint_files::number(&format!("{mantissa}e{exponent}"))
        }
        ("rational", [above, below]) => Some(above / below).filter(|number| number.is_finite()),
        _ => None,
    };
    number
        .ok_or_else(|| element.error("this is not a real, integer, e-notation or rational number"))
}

fn piecewise(element: Element, ids: &Ids) -> Result<Expr> {
    element.only(&["piece", "otherwise"])?;
    let mut arguments = Vec::new();
    for piece in element.all("piece") {
        let [value, condition] = operands(piece)?;
        arguments.extend([expression(condition, ids)?, expression(value, ids)?]);
    }
    // With no match the result is not a number, which fails a check or a flight that needs it.
    let otherwise = element.find("otherwise").map(|otherwise| expression(otherwise, ids));
    arguments.push(otherwise.unwrap_or(Ok(f64::NAN.into()))?);
    Ok(Function::Choose.of(arguments))
}

fn apply(element: Element, ids: &Ids) -> Result<Expr> {
    let mut children = element.children();
    let operator = children.next().ok_or_else(|| element.error("<apply> is empty"))?;
    let is_qualified = element.find("degree").or(element.find("logbase")).is_some();
    let all = children.map(|operand| expression(operand, ids)).collect::<Result<Vec<Expr>>>()?;
    let name = match operator.name() {
        "csymbol" => match operator.attribute("definitionURL").and_then(|url| url.rsplit_once('#'))
        {
            Some((_, name)) => name.to_owned(),
            None => operator.content(),
        },
        name => name.to_owned(),
    };
    let ln = |x: &Expr| Function::Call(|x, _| x.ln()).of([x.clone()]);
    let signs =
        [("lt", "<"), ("leq", "<="), ("gt", ">"), ("geq", ">="), ("eq", "=="), ("neq", "!=")];
    if let (Some((_, sign)), 2..) = (signs.iter().find(|(word, _)| *word == name), all.len()) {
        let pairs =
            all.windows(2).filter_map(|pair| pair[0].clone().compare(sign, pair[1].clone()));
        return Ok(Function::And.of(pairs));
    }
    Ok(match (&name[..], &all[..]) {
        ("piecewise" | "apply" | "ci" | "cn", []) => expression(operator, ids)?,
        ("plus", _) => Function::Sum.of(all),
        ("times", _) => Function::Product.of(all),
        ("and", _) => Function::And.of(all),
        ("or", _) => Function::Or.of(all),
        ("not", [_]) => Function::Not.of(all),
        ("xor", [_, _]) => Function::Call(|a, b| f64::from((a != 0.0) != (b != 0.0))).of(all),
        ("minus", [a]) => -a,
        ("minus", [a, b]) => a - b,
        ("divide" | "quotient", [a, b]) => a / b,
        ("power", [_, _]) => Function::Power.of(all),
        ("root", [x]) => x.clone().sqrt(),
        ("root", [degree, x]) if is_qualified => {
            Function::Power.of([x.clone(), Expr::from(1.0) / degree])
        }
        ("log", [_]) => Function::Call(|x, _| x.log10()).of(all),
        ("log", [base, x]) if is_qualified => ln(x) / ln(base),
        _ => match math(&name).filter(|(_, counts)| counts.contains(&all.len())) {
            Some((function, _)) => function.of(all),
            None => {
                return Err(operator
                    .error(format_args!("no operator `{name}` takes {} operands", all.len())));
            }
        },
    })
}
