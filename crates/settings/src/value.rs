//! The values that knobs take, and the Rust types that stand for them.

use std::fmt;

use crate::{DiceExpr, Unit};

/// A knob's value. A choice is the `Text` of its name. It prints as `--set` takes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Dice(DiceExpr),
    List(Vec<Value>),
}

impl Value {
    /// The value on a number line: a number itself, the mean of dice.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(whole) => Some(*whole as f64),
            Self::Number(number) => Some(*number),
            Self::Dice(dice) => Some(dice.mean()),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Bool(on) => write!(f, "{on}"),
            Self::Integer(whole) => write!(f, "{whole}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Dice(dice) => write!(f, "{dice}"),
            Self::List(items) => {
                let shown = |item: &Value| match item {
                    Self::Text(text) if text.is_empty() || text.contains([',', '[', ']']) => format!("\"{text}\""),
                    _ => item.to_string(),
                };
                write!(f, "[{}]", items.iter().map(shown).collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// The values that a knob can take, before its range narrows them.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    Integer {
        min: i64,
        max: i64,
    },
    Number,
    Text,
    Dice,
    /// Each choice's name and meaning.
    Choice(&'static [(&'static str, &'static str)]),
    Optional(Box<Type>),
    List(Box<Type>),
}

impl Type {
    /// The type without its `Optional`.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner.required() } else { self }
    }
}

/// A Rust type that a knob can have. A newtype hands all three methods on to the type that it wraps.
pub trait KnobType: Sized {
    /// The unit of a knob of this type that names none.
    const UNIT: Unit = Unit::None;

    fn knob_type() -> Type;

    fn to_value(&self) -> Value;

    /// Must succeed for every value of [`Self::knob_type`].
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! plain_types {
    ($($ty:ty => $variant:ident as $knob_type:ident),*) => {$(
        impl KnobType for $ty {
            fn knob_type() -> Type {
                Type::$knob_type
            }

            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned())
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner.to_owned()) } else { None }
            }
        }
    )*};
}
plain_types!(bool => Bool as Bool, f64 => Number as Number, String => Text as Text, DiceExpr => Dice as Dice);

macro_rules! integer_types {
    ($($ty:ty),*) => {$(
        impl KnobType for $ty {
            fn knob_type() -> Type {
                Type::Integer { min: saturate(Self::MIN), max: saturate(Self::MAX) }
            }

            fn to_value(&self) -> Value {
                Value::Integer(saturate(*self))
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::Integer(whole) = value { Self::try_from(*whole).ok() } else { None }
            }
        }
    )*};
}
integer_types!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

/// TOML's integers stop at `i64::MAX`.
fn saturate(whole: impl TryInto<i64>) -> i64 {
    whole.try_into().unwrap_or(i64::MAX)
}

impl KnobType for f32 {
    fn knob_type() -> Type {
        Type::Number
    }

    fn to_value(&self) -> Value {
        // Through its digits, so that 0.1 does not become 0.10000000149.
        Value::Number(self.to_string().parse().unwrap_or(f64::from(*self)))
    }

    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(|number| number as f32)
    }
}

impl<T: KnobType> KnobType for Option<T> {
    const UNIT: Unit = T::UNIT;

    fn knob_type() -> Type {
        Type::Optional(Box::new(T::knob_type()))
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, T::to_value)
    }

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: KnobType> KnobType for Vec<T> {
    const UNIT: Unit = T::UNIT;

    fn knob_type() -> Type {
        Type::List(Box::new(T::knob_type()))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value { items.iter().map(T::from_value).collect() } else { None }
    }
}
