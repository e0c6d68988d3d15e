//! Enums whose members can be gathered in one machine word.

/// Declares an enum and the set of its members. A member's name in data files is its own in snake case.
macro_rules! flags {
    ($(#[$doc:meta])* $flag:ident in $set:ident($word:ty) { $($(#[doc = $about:literal])* $member:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $flag { $($(#[doc = $about])* $member,)* }

        const _: () = assert!($flag::ALL.len() <= <$word>::BITS as usize, "the set's word is too small");

        impl $flag {
            pub const ALL: &[Self] = &[$(Self::$member),*];

            /// Empty if its name says it all.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$member => concat!($($about),*).trim_ascii(),)* }
            }

            pub fn name(self) -> String {
                $crate::flags::snake_case(match self { $(Self::$member => stringify!($member),)* })
            }
        }

        #[derive(Clone, Copy, Default, PartialEq, Eq)]
        pub struct $set($word);

        impl $set {
            pub const NONE: Self = Self(0);

            #[inline]
            pub const fn of(members: &[$flag]) -> Self {
                let (mut word, mut at) = (0, 0);
                while at < members.len() {
                    word |= 1 << members[at] as u8;
                    at += 1;
                }
                Self(word)
            }

            #[inline(always)]
            pub const fn contains(self, member: $flag) -> bool {
                self.0 & (1 << member as u8) != 0
            }

            #[inline(always)]
            pub const fn intersects(self, others: Self) -> bool {
                self.0 & others.0 != 0
            }

            #[inline(always)]
            pub fn set(&mut self, member: $flag, on: bool) {
                self.0 = self.0 & !(1 << member as u8) | <$word>::from(on) << member as u8;
            }

            #[inline(always)]
            #[must_use]
            pub const fn with(self, member: $flag) -> Self {
                Self(self.0 | 1 << member as u8)
            }

            #[inline(always)]
            #[must_use]
            pub const fn and(self, others: Self) -> Self {
                Self(self.0 | others.0)
            }

            #[inline(always)]
            #[must_use]
            pub const fn without(self, others: Self) -> Self {
                Self(self.0 & !others.0)
            }

            pub fn iter(self) -> impl Iterator<Item = $flag> {
                $flag::ALL.iter().copied().filter(move |&member| self.contains(member))
            }
        }

        impl FromIterator<$flag> for $set {
            fn from_iter<I: IntoIterator<Item = $flag>>(members: I) -> Self {
                members.into_iter().fold(Self::NONE, Self::with)
            }
        }

        impl std::fmt::Debug for $set {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.debug_set().entries(self.iter()).finish()
            }
        }

        impl watchsim_settings::KnobType for $flag {
            fn knob_type() -> watchsim_settings::Type {
                static NAMES: std::sync::LazyLock<Vec<(&str, &str)>> =
                    std::sync::LazyLock::new(|| $flag::ALL.iter().map(|member| (&*member.name().leak(), "")).collect());
                watchsim_settings::Type::Choice(&NAMES)
            }

            fn to_value(&self) -> watchsim_settings::Value {
                watchsim_settings::Value::Text(self.name())
            }

            fn from_value(value: &watchsim_settings::Value) -> Option<Self> {
                let watchsim_settings::Type::Choice(names) = Self::knob_type() else { return None };
                names.iter().position(|(name, _)| value.as_text() == Some(name)).map(|at| Self::ALL[at])
            }
        }

        impl serde::Serialize for $set {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_seq(self.iter().map($flag::name))
            }
        }
    };
}

pub(crate) use flags;

pub(crate) fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    for letter in camel.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}
