(** Mixed strategies, Nash equilibria and dominance. Statements use these definitions: read them. *)

From Gamecert Require Export Answers.
#[global] Open Scope R_scope.

Definition is_mixture (count : nat) (p : nat -> R) : Prop :=
  (forall a, (a < count)%nat -> 0 <= p a) /\ sum count p = 1.

(** The mean of [f], if each player i plays a with chance [x i a], independently of the others. *)
Fixpoint mean (shape : list nat) (x : nat -> nat -> R) (f : profile -> R) : R :=
  match shape with
  | [] => f []
  | count :: rest => sum count (fun a => x O a * mean rest (fun i => x (S i)) (fun s => f (a :: s)))
  end.

(** Player i plays a for certain, and the others play as in [x]. *)
Definition switch (x : nat -> nat -> R) (i a j b : nat) : R :=
  if j =? i then if b =? a then 1 else 0 else x j b.

Definition is_nash shape (u : nat -> profile -> R) x : Prop :=
  forall i, (i < length shape)%nat ->
    is_mixture (nth i shape O) (x i) /\
    forall a, (a < nth i shape O)%nat -> mean shape (switch x i a) (u i) <= mean shape x (u i).

Definition chances (x : list (list Q)) i a : R := Q2R (gain_entry x i a).

Definition differ shape x y : Prop :=
  exists i a, (i < length shape)%nat /\ (a < nth i shape O)%nat /\ chances x i a <> chances y i a.

Definition are_equilibria shape payoffs (listed : list (list (list Q))) : Prop :=
  Forall (fun x => is_nash shape (payoff shape payoffs) (chances x)) listed /\
  ForallOrdPairs (differ shape) listed.

(** In a constant-sum game of two players, [x] is an equilibrium that pays the first [value]. *)
Definition has_value (rows columns : nat) payoffs x (value : Q) : Prop :=
  let shape := [rows; columns] in let u := payoff shape payoffs in
  (exists c, forall s, is_profile shape s -> u 0%nat s + u 1%nat s = c) /\
  is_nash shape u (chances x) /\ mean shape (chances x) (u O) = Q2R value.

Section Dominance.
  Variables (shape : list nat) (u : nat -> profile -> R).

  (** [kept] has each player's remaining strategies. A mixture [p] of player i's earns strictly
      more than a, against all of the others'. *)
  Definition dominates (kept : list (list nat)) (i : nat) (p : nat -> R) (a : nat) : Prop :=
    let count := nth i shape O in
    is_mixture count p /\ (forall b, (b < count)%nat -> In b (nth i kept []) \/ p b = 0) /\
    forall s, Forall2 (@In nat) s kept ->
      u i (deviate s i a) < sum count (fun b => p b * u i (deviate s i b)).

  Fixpoint without (kept : list (list nat)) (i a : nat) : list (list nat) :=
    match kept, i with
    | [], _ => []
    | own :: rest, O => remove Nat.eq_dec a own :: rest
    | own :: rest, S i => own :: without rest i a
    end.

  (** Each of [removed] is a player, a strategy and the mixture that dominates it at its turn. *)
  Fixpoint reduces kept (removed : list (nat * nat * list Q)) surviving : Prop :=
    match removed with
    | (i, a, p) :: rest =>
        In a (nth i kept []) /\ dominates (without kept i a) i (chances [p] O) a /\
        reduces (without kept i a) rest surviving
    | [] => kept = surviving /\ forall i a p, In a (nth i kept []) -> ~ dominates kept i p a
    end.
End Dominance.

Definition iterated_removal shape payoffs :=
  reduces shape (payoff shape payoffs) (map (seq 0) shape).
