(** Expectations, with no measure theory. Statements use these definitions: read them. *)

From Gamecert Require Export Games.

Definition is_bounded {A} (f : A -> R) : Prop := exists c, forall x, - c <= f x <= c.

(** A positive, normalised, linear functional on bounded functions. Every probability measure
    extends to one (Hahn–Banach), so "for every expectation" covers every law, discrete or not. *)
Record expectation (A : Type) := {
  expect :> (A -> R) -> R;
  expect_const : forall c, expect (fun _ => c) = c;
  expect_add : forall f g, is_bounded f -> is_bounded g ->
    expect (fun x => f x + g x) = expect f + expect g;
  expect_scale : forall c f, is_bounded f -> expect (fun x => c * f x) = c * expect f;
  expect_nonneg : forall f, is_bounded f -> (forall x, 0 <= f x) -> 0 <= expect f }.
Arguments expect {A}.
Arguments expect_const {A}.
Arguments expect_add {A}.
Arguments expect_scale {A}.
Arguments expect_nonneg {A}.

(** The mean of f 0, …, f (n − 1). *)
Definition average (n : nat) (f : nat -> R) : R := sum n f / INR n.
