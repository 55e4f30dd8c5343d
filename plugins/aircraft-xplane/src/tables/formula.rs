//! Formulas, such as `0.41 + 4.44 * alpha` or `if(airspeed > 60 kt, 1, 0)`, with their units checked.

use hardpoint_files::{Dimension, Unit, did_you_mean, number};

use super::value::{Form, Value};
use crate::graph::{Expr, Function, math};

const MAX_DEPTH: usize = 100;
/// In bytes.
const LONGEST_NUMBER: usize = 64;
const FUNCTIONS: &str = "if clamp sign min max abs sqrt floor ceil rem sin cos tan asin acos atan \
    atan2 sinh cosh tanh exp ln";

/// A byte offset in the formula, and the cause.
pub type Fault = (usize, String);
type Parsed<T = Value> = Result<T, Fault>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    resolve: &'a dyn Fn(&str) -> Result<Value, String>,
}

pub fn parse(text: &str, resolve: &dyn Fn(&str) -> Result<Value, String>) -> Parsed {
    let mut parser = Parser { text, at: 0, depth: 0, resolve };
    let value = parser.logic("or")?;
    match parser.rest().chars().next() {
        None => Ok(value),
        Some(',') => parser.fail("unexpected `,`; use a decimal point, and no thousands separator"),
        Some(other) => parser.fail(&format!("expected an operator, not `{other}`")),
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || "_.".contains(c)
}

/// A plain number.
fn plain(expr: Expr) -> Value {
    Value::new(expr, Dimension::NONE)
}

impl<'a> Parser<'a> {
    /// From the next character that is not a space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn fail<T>(&self, cause: &str) -> Parsed<T> {
        Err((self.at, cause.to_owned()))
    }

    fn take(&mut self, signs: &[&'static str]) -> Option<&'static str> {
        let rest = self.rest();
        let is_next = |sign: &str| {
            let is_word = sign.starts_with(char::is_alphabetic);
            rest.strip_prefix(sign)
                .is_some_and(|after| !(is_word && after.starts_with(is_name_char)))
        };
        let sign = signs.iter().copied().find(|sign| is_next(sign))?;
        self.at += sign.len();
        Some(sign)
    }

    fn logic(&mut self, word: &'static str) -> Parsed {
        let operand = |parser: &mut Self| {
            if word == "or" { parser.logic("and") } else { parser.comparison() }
        };
        let mut all = vec![operand(self)?];
        while self.take(&[word]).is_some() {
            all.push(operand(self)?);
        }
        let function = if word == "or" { Function::Or } else { Function::And };
        Ok(match all.len() {
            1 => all.remove(0),
            _ => plain(function.of(all.into_iter().map(|value| value.expr))),
        })
    }

    fn comparison(&mut self) -> Parsed {
        if self.take(&["not"]).is_some() {
            return Ok(plain(Function::Not.of([self.nested(Self::comparison)?.expr])));
        }
        let left = self.sum()?;
        let Some(sign) = self.take(&["<=", ">=", "==", "!=", "<", ">"]) else { return Ok(left) };
        let at = self.at - sign.len();
        let compare = |sides: Vec<Expr>| sides[0].clone().compare(sign, sides[1].clone());
        let compared =
            Value::alike(vec![left, self.sum()?], |sides| compare(sides).expect("a known sign"));
        Ok(plain(compared.map_err(|cause| (at, cause))?.expr))
    }

    fn sum(&mut self) -> Parsed {
        let mut terms = vec![self.product()?];
        let at = self.at;
        while let Some(sign) = self.take(&["+", "-", "\u{2212}"]) {
            let term = self.product()?;
            terms.push(if sign == "+" { term } else { Value { expr: -term.expr, ..term } });
        }
        match terms.len() {
            1 => Ok(terms.remove(0)),
            _ => Value::alike(terms, |terms| Function::Sum.of(terms)).map_err(|cause| (at, cause)),
        }
    }

    fn product(&mut self) -> Parsed {
        let first = self.signed()?;
        let (mut above, mut below, mut dimension) =
            (vec![first.expr.clone()], vec![], first.dimension);
        while let Some(sign) = self.take(&["*", "/"]) {
            let factor = self.signed()?;
            dimension = dimension.times(factor.dimension, if sign == "*" { 1 } else { -1 });
            match (sign, factor.expr) {
                ("*", expr) => above.push(expr),
                (_, Expr::Number(0.0)) => return self.fail("this divides by zero"),
                // Dividing by a plain number stays exact, for a `floor` that may follow.
                (_, Expr::Number(divisor)) if factor.form != Form::Bare => {
                    above.push((1.0 / divisor).into())
                }
                (_, expr) => below.push(expr),
            }
        }
        Ok(match (above.len(), below.is_empty()) {
            (1, true) => first,
            (_, true) => Value::new(Function::Product.of(above), dimension),
            _ => Value::new(Function::Product.of(above) / Function::Product.of(below), dimension),
        })
    }

    fn nested(&mut self, part: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.fail(&format!("the formula nests deeper than {MAX_DEPTH}"));
        }
        let value = part(self)?;
        self.depth -= 1;
        Ok(value)
    }

    fn signed(&mut self) -> Parsed {
        if let Some(sign) = self.take(&["+", "-", "\u{2212}"]) {
            let value = self.nested(Self::signed)?;
            return Ok(match value.expr {
                _ if sign == "+" => value,
                Expr::Number(number) => Value { expr: (-number).into(), ..value },
                expr => Value { expr: -expr, ..value },
            });
        }
        let base = self.atom()?;
        let at = self.at;
        if self.take(&["^", "**"]).is_none() {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?.measuring(Dimension::NONE);
        exponent.and_then(|exponent| power(base, exponent)).map_err(|cause| (at, cause))
    }

    fn atom(&mut self) -> Parsed {
        if self.take(&["("]).is_some() {
            let value = self.nested(|parser| parser.logic("or"))?;
            return self.take(&[")"]).map_or_else(|| self.fail("expected `)`"), |_| Ok(value));
        }
        let (rest, at) = (self.rest(), self.at);
        if rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            return self.quantity();
        }
        let name = rest.split(|c| !is_name_char(c)).next().unwrap_or_default();
        if name.is_empty() {
            return self.fail("expected a number, a name or `(`");
        }
        self.at += name.len();
        if self.take(&["("]).is_none() {
            return (self.resolve)(name).map_err(|cause| (at, cause));
        }
        let mut arguments = Vec::new();
        loop {
            arguments.push(self.nested(|parser| parser.logic("or"))?);
            match self.take(&[",", ")"]) {
                Some(",") => {}
                Some(_) => return call(name, arguments).map_err(|cause| (at, cause)),
                None => return self.fail("expected `,` or `)`"),
            }
        }
    }

    /// A number, and the words after it as its unit: `2.5e3 slug ft2`, `60 deg/s`.
    fn quantity(&mut self) -> Parsed {
        let rest = self.rest();
        let is_numeric = |c: char| c.is_ascii_digit() || ".eE+-\u{2212}".contains(c);
        let near = &rest[..rest.floor_char_boundary(LONGEST_NUMBER)];
        let longest = near.find(|c| !is_numeric(c)).unwrap_or(near.len());
        let mut ends = (1..=longest).rev().filter(|&end| rest.is_char_boundary(end));
        let read = |end: usize| number(&rest[..end]).map(|number| (number, end));
        let Some((number, end)) = ends.find_map(read) else {
            return self.fail("expected a number");
        };
        self.at += end;
        self.rest();
        let start = self.at;
        loop {
            let rest = self.rest();
            let word = rest.split(|c: char| !c.is_alphanumeric() && !"/%°".contains(c)).next();
            match word
                .filter(|word| word.starts_with(|c: char| c.is_alphabetic() || "%°".contains(c)))
            {
                None | Some("and" | "or") => break,
                Some(word) => self.at += word.len(),
            }
        }
        match self.text[start..self.at].trim() {
            "" => Ok(Value::number(number)),
            unit => match Unit::parse(unit) {
                Ok(unit) => Ok(Value::new(number * unit.si, unit.dimension)),
                Err(_) if (self.resolve)(unit).is_ok() => Err((start, "expected `*` here".into())),
                Err(cause) => Err((start, cause)),
            },
        }
    }
}

fn power(base: Value, exponent: Expr) -> Result<Value, String> {
    let mut dimension = base.dimension;
    for power in dimension.0.iter_mut().filter(|power| **power != 0) {
        match exponent {
            Expr::Number(n) if (n * f64::from(*power)).fract() == 0.0 => {
                *power = (n * f64::from(*power)) as i8
            }
            _ => return Err(format!("{} to this power is no unit", base.dimension)),
        }
    }
    Ok(Value::new(Function::Power.of([base.expr, exponent]), dimension))
}

fn call(name: &str, mut arguments: Vec<Value>) -> Result<Value, String> {
    let takes = |count: usize| {
        format!("`{name}` takes {count} argument{}", if count == 1 { "" } else { "s" })
    };
    match (name, arguments.len()) {
        ("if", 3) => {
            let condition = arguments.remove(0).expr;
            Value::alike(arguments, |x| condition.choose(&x[0], &x[1]))
        }
        ("clamp", 3) => Value::alike(arguments, |x| x[0].clone().clamp(&x[1], &x[2])),
        ("if" | "clamp", _) => Err(takes(3)),
        ("sqrt", 1) => power(arguments.remove(0), 0.5.into()),
        ("sign", 1) => {
            let x = arguments.remove(0).expr;
            Ok(plain(x.clone().greater(0.0) - x.less(0.0)))
        }
        ("sign", _) => Err(takes(1)),
        (_, count) => {
            let unknown = || {
                format!(
                    "unknown function `{name}`{}",
                    did_you_mean(name, FUNCTIONS.split_whitespace())
                )
            };
            let (function, counts) = math(name).ok_or_else(unknown)?;
            if !counts.contains(&count) {
                return Err(takes(*counts.start()));
            }
            let result = Value::alike(arguments, |x| function.of(x))?;
            match name {
                "min" | "max" | "abs" | "rem" => Ok(result),
                "atan2" => Ok(Value { dimension: Dimension::NONE, form: Form::Angular, ..result }),
                _ => result
                    .measuring(Dimension::NONE)
                    .map(plain)
                    .map_err(|cause| format!("in `{name}`: {cause}")),
            }
        }
    }
}
