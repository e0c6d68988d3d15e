//! Turns the list of special rules into the types that hold them and their states.

use std::any::{Any, TypeId};
use std::fmt::Debug;

use dyn_clone::DynClone;
use watchsim_settings::{Faults, Schema, Settings};
use watchsim_tabletop::TerrainPlan;

use super::SpecialRule;

/// A rule that is not in the list, such as one that a test defines. It acts after those that are, and calls to it are
/// dynamic.
#[derive(Clone, Copy, Debug)]
pub struct RuleType {
    pub declare: fn(&mut Schema),
    pub(crate) read: fn(&Settings, &TerrainPlan) -> Result<Option<AddedRule>, Faults>,
}

impl RuleType {
    pub const fn of<R: SpecialRule>() -> Self {
        Self {
            declare: R::declare,
            read: |settings, terrain| {
                Ok(R::read(settings, terrain)?.map(|rule| {
                    let new_state = AddedState { rule: TypeId::of::<R>(), state: Box::new(rule.new_state()) };
                    AddedRule { rule: Box::new(rule), new_state }
                }))
            },
        }
    }
}

#[derive(Debug)]
pub(crate) struct AddedRule {
    pub rule: Box<dyn SpecialRule>,
    pub new_state: AddedState,
}

impl AddedRule {
    /// Cold, so that the compiler lays out the listed rules' code as if there were no added ones.
    #[cold]
    #[inline(never)]
    pub(crate) fn rule(&self) -> &dyn SpecialRule {
        &*self.rule
    }
}

#[derive(Debug)]
pub(crate) struct AddedState {
    pub rule: TypeId,
    pub state: Box<dyn AnyState>,
}

pub(crate) trait AnyState: Any + Debug + DynClone + Send + Sync {}

impl<T: Any + Clone + Debug + Send + Sync> AnyState for T {}

impl Clone for AddedState {
    fn clone(&self) -> Self {
        Self { rule: self.rule, state: dyn_clone::clone_box(&*self.state) }
    }
}

/// For each `module::Rule`, declares the module, and gives the rule a field in `Rules` and in `States`.
///
/// A rule is found by comparing type ids, which the compiler does, so finding one costs no more than naming its field.
macro_rules! special_rules {
    ($($module:ident::$rule:ident,)*) => {
        $(pub mod $module;)*
        $crate::special_rule::list::special_rules!(@types ($) $($module $rule)*);
    };
    (@types ($d:tt) $($module:ident $rule:ident)*) => {
        use std::any::{Any, TypeId};

        use watchsim_settings::{Faults, Schema, Settings};
        use watchsim_tabletop::TerrainPlan;

        use $crate::special_rule::list::{AddedRule, AddedState};
        use $crate::{RuleType, SpecialRule};

        /// The special rules that one scenario has.
        #[derive(Debug)]
        pub(crate) struct Rules {
            $(pub $module: Option<$module::$rule>,)*
            pub added: Vec<AddedRule>,
        }

        /// The state of every special rule in one game.
        #[derive(Clone, Debug)]
        pub(crate) struct States {
            $($module: <$module::$rule as SpecialRule>::State,)*
            added: Vec<AddedState>,
        }

        impl Rules {
            pub(crate) fn declare(schema: &mut Schema) {
                $($module::$rule::declare(schema);)*
            }

            pub(crate) fn read(
                settings: &Settings,
                terrain: &TerrainPlan,
                added: &[RuleType],
                faults: &mut Faults,
            ) -> Self {
                Self {
                    $($module: faults.keep($module::$rule::read(settings, terrain)).flatten(),)*
                    added: added.iter().filter_map(|it| faults.keep((it.read)(settings, terrain)).flatten()).collect(),
                }
            }

            pub(crate) fn new_states(&self) -> States {
                let added = self.added.iter().map(|added| added.new_state.clone()).collect();
                States {
                    $($module: self.$module.as_ref().map_or_else(Default::default, SpecialRule::new_state),)*
                    added,
                }
            }

            #[inline]
            pub(crate) fn get<R: SpecialRule>(&self) -> Option<&R> {
                $(if TypeId::of::<R>() == TypeId::of::<$module::$rule>() {
                    return (self.$module.as_ref()? as &dyn Any).downcast_ref();
                })*
                self.added.iter().find_map(|added| (&*added.rule as &dyn Any).downcast_ref())
            }
        }

        impl States {
            #[inline]
            pub(crate) fn get<R: SpecialRule>(&self) -> Option<&R::State> {
                $(if TypeId::of::<R>() == TypeId::of::<$module::$rule>() {
                    return (&self.$module as &dyn Any).downcast_ref();
                })*
                (&*self.added.iter().find(|added| added.rule == TypeId::of::<R>())?.state as &dyn Any).downcast_ref()
            }

            #[inline]
            pub(crate) fn get_mut<R: SpecialRule>(&mut self) -> Option<&mut R::State> {
                $(if TypeId::of::<R>() == TypeId::of::<$module::$rule>() {
                    return (&mut self.$module as &mut dyn Any).downcast_mut();
                })*
                let added = self.added.iter_mut().find(|added| added.rule == TypeId::of::<R>())?;
                (&mut *added.state as &mut dyn Any).downcast_mut()
            }
        }

        /// `for_each_rule!(scenario.rules, rule => statement)` runs the statement for each rule that the scenario has.
        macro_rules! for_each_rule {
            ($d rules:expr, $d name:ident => $d body:expr) => {{
                let rules = &$d rules;
                $(if let Some($d name) = &rules.$module {
                    $d body;
                })*
                for added in &rules.added {
                    let $d name = added.rule();
                    $d body;
                }
            }};
        }
        pub(crate) use for_each_rule;
    };
}

pub(crate) use special_rules;
