(** The paper's instances at every size. Their tables are generated from Python, and
    InstanceAgreement.v proves each whole market equal to the Python one at small sizes. *)

From Coq Require Import Bool Lra.
From Gamecert Require Export Market.

Definition entry (table : list (list R)) (a b : nat) : R := nth b (nth a table []) 0.

(** Buying nothing, the buyer's own seller alone, or anything else. *)
Definition kind (i a : nat) : nat := if a =? 0 then 0 else if a =? 2 ^ i then 1 else 2.

Definition theorem1_market n epsilon :=
  {| buyers := n; orders := 2 ^ n; alpha := 0;
     gain i a := nth (kind i a) (theorem1_gains (INR n) epsilon) 0;
     loss i _ a _ := nth (kind i a) (theorem1_losses (INR n) epsilon) 0 |}.

Definition theorem2_market n share epsilon :=
  {| buyers := n; orders := 4; alpha := share;
     gain _ a := nth a (theorem2_gains (INR n) share epsilon) 0;
     loss _ _ a _ := nth a (theorem2_losses (INR n) share epsilon) 0 |}.

(** Matching pennies on the orders x and x + 1. Anywhere else both buyers lose 1. *)
Definition pennies count x prize share :=
  let inside a := (a =? x) || (a =? S x) in
  {| buyers := 2; orders := count; alpha := share;
     gain _ a := if inside a then prize else 0;
     loss i _ a b := if inside a && inside b then if eqb (a =? b) (i =? 1) then 1 / 2 else 0
       else 1 |}.

Definition theorem5_market k := if k =? 1 then pennies 2 0 0 else pennies (2 ^ k) 1 1.

Definition theorem7_market n epsilon :=
  let first := entry (theorem7_first_losses (INR n) epsilon) in
  {| buyers := n; orders := 4; alpha := 0;
     gain i a := nth a ((if i =? 0 then theorem7_first_gains
       else theorem7_other_gains) (INR n) epsilon) 0;
     loss i j a b := if i =? 0 then first a b else if j =? 0 then first b a
                     else entry (theorem7_other_losses (INR n) epsilon) a b |}.

Definition theorem8_market n epsilon :=
  {| buyers := n; orders := 2; alpha := 0;
     gain _ a := nth a (theorem8_gains (INR n) epsilon) 0;
     loss _ _ := entry (theorem8_losses (INR n) epsilon) |}.

(** Every number of a market: α, the gains, and the losses between distinct buyers. *)
Definition numbers (m : market) : list R :=
  let people := seq 0 (buyers m) in let menu := seq 0 (orders m) in
  alpha m :: flat_map (fun i => map (gain m i) menu) people ++
  flat_map (fun i => flat_map (fun j =>
    if j =? i then [] else flat_map (fun a => map (loss m i j a) menu) menu) people) people.

Ltac same_numbers :=
  cbv - [Rplus Rminus Rmult Rdiv Ropp Rinv IZR];
  replace (1 + 1 + 1) with 3 by ring; replace (1 + 1) with 2 by ring;
  replace (1 / (3 - 1)) with (1 / 2) by lra; replace (1 / (2 - 1)) with 1 by lra;
  repeat (reflexivity || (apply (f_equal2 cons); [reflexivity || lra|])).
