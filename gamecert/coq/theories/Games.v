(** Finite sums and finite games. Statements use these definitions: read them. *)

From Coq Require Export List.
From Gamecert Require Export Notions.
Export ListNotations.

(** f 0 + … + f (n − 1) *)
Fixpoint sum (n : nat) (f : nat -> R) : R := match n with O => 0 | S n => sum n f + f n end.

(** A shape is each player's number of strategies, and a profile is each player's choice. *)
Definition profile := list nat.
Definition is_profile (shape : list nat) (s : profile) : Prop := Forall2 lt s shape.
Definition choice (s : profile) (i : nat) : nat := nth i s O.

Fixpoint deviate (s : profile) (i a : nat) : profile :=
  match s, i with
  | [], _ => []
  | _ :: rest, O => a :: rest
  | b :: rest, S i => b :: deviate rest i a
  end.

Definition is_equilibrium (shape : list nat) (utility : nat -> profile -> R) (s : profile) : Prop :=
  is_profile shape s /\
  forall i a, (i < length shape)%nat -> (a < nth i shape O)%nat ->
              utility i (deviate s i a) <= utility i s.
