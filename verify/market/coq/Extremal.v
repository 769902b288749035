(** The supremum of WRaE over all the markets of a shape. Statements use these definitions:
    read them. *)

From Coq Require Export QArith.
From Gamecert Require Export Market.
#[global] Open Scope R_scope.

Inductive externality := Independent | Symmetric | Joint.
Inductive measure := Best | Worst.

Record family := { losses : externality; buyer_count : nat; order_count : nat; share : Q }.

Definition in_family (f : family) (m : market) : Prop :=
  buyers m = buyer_count f /\ orders m = order_count f /\ alpha m = Q2R (share f) /\
  match losses f with Independent => independent m | Symmetric => symmetric m | Joint => True end /\
  in_model m /\ exists s, equilibrium m s.

(** The WRaE is [great], a property that any greater number has too. *)
Definition wrae_is (which : measure) (m : market) (great : R -> Prop) : Prop :=
  let loses s := exists t, is_profile (shape m) t /\ great (welfare m t - welfare m s) in
  match which with
  | Best => forall s, equilibrium m s -> loses s
  | Worst => exists s, equilibrium m s /\ loses s
  end.

Definition is_supremum (f : family) (which : measure) (value : Q) (attained : bool) : Prop :=
  (forall m, in_family f m ->
     ~ wrae_is which m (fun r => if attained then Q2R value < r else Q2R value <= r)) /\
  (forall epsilon, (if attained then epsilon = 0 else 0 < epsilon) ->
     exists m, in_family f m /\ wrae_is which m (fun r => Q2R value - epsilon <= r)).
