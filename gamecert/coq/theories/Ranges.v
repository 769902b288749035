(** The words of statements for every n. Trusted: read this file.

    Each speaks of the integers i with low ≤ i < high. The ends may be any real numbers. *)

From Coq Require Import List.
From Gamecert Require Export Notions.

Definition round_up (x : R) : Z := (- Int_part (- x))%Z.

(** Those integers, in order. *)
Definition integers_in (low high : R) : list R :=
  map (fun k => IZR (round_up low + Z.of_nat k)) (seq 0 (Z.to_nat (round_up high - round_up low))).

Definition sum_over low high (f : R -> R) : R := fold_left Rplus (map f (integers_in low high)) 0.

Definition product_over low high (f : R -> R) : R :=
  fold_left Rmult (map f (integers_in low high)) 1.

(** These two are 0 on an empty range, where a statement does not count them as defined. *)
Definition max_over low high (f : R -> R) : R :=
  let values := map f (integers_in low high) in fold_left Rmax values (hd 0 values).

Definition min_over low high (f : R -> R) : R :=
  let values := map f (integers_in low high) in fold_left Rmin values (hd 0 values).

Definition all_in (low high : R) (P : R -> Prop) : Prop :=
  forall i, floor i = i -> low <= i -> i < high -> P i.

Definition any_in (low high : R) (P : R -> Prop) : Prop :=
  exists i, floor i = i /\ low <= i /\ i < high /\ P i.
