//! The two macros with which knobs are declared.

/// Declares a struct of knobs with its `Default` and its [`Section`](crate::Section). The crate's guide has an example.
#[macro_export]
macro_rules! knobs {
    ($(
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[doc = $doc:expr])* $field_vis:vis $field:ident : $ty:ty = $default:expr => $knob:expr),* $(,)?
        }
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name {
            $($(#[doc = $doc])* pub $field: $ty,)*
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::Section for $name {
            fn declare(schema: &mut $crate::Schema, prefix: &str) {
                $(schema.knob::<$ty>(prefix, stringify!($field), concat!($($doc, " "),*), $default, $knob);)*
            }

            fn read(settings: &$crate::Settings, prefix: &str) -> Self {
                Self { $($field: settings.field(prefix, stringify!($field)),)* }
            }
        }
    )+};
}

/// Declares an enum whose variants a knob chooses by name. The crate's guide has an example.
#[macro_export]
macro_rules! choice {
    ($(
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[doc = $doc:expr])* $variant:ident = $text:literal),+ $(,)? }
    )+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $vis enum $name {
            $($(#[doc = $doc])* $variant,)+
        }

        impl $name {
            /// Every choice, in the order declared.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The choice as a file writes it.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::KnobType for $name {
            fn knob_type() -> $crate::Type {
                $crate::Type::Choice(&[$(($text, concat!($($doc, " "),*))),+])
            }

            fn to_value(&self) -> $crate::Value {
                $crate::Value::Text(self.name().to_owned())
            }

            fn from_value(value: &$crate::Value) -> ::core::option::Option<Self> {
                Self::ALL.iter().copied().find(|choice| value.as_text() == Some(choice.name()))
            }
        }
    )+};
}
