(** Tests and sums in exact fractions, and what they say about real numbers. *)

From Coq Require Import QArith Qreals.
From Gamecert Require Import Sums.
Open Scope R_scope.

Definition zero_spec := RMicromega.Q2R_0.
Definition one_spec := RMicromega.Q2R_1.

Lemma reduced_spec x : Q2R (Qred x) = Q2R x.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma le_spec x y : Qle_bool x y = true <-> Q2R x <= Q2R y.
Proof. rewrite Qle_bool_iff. split; [apply Qle_Rle | apply Rle_Qle]. Qed.

Lemma eq_spec x y : Qeq_bool x y = true <-> Q2R x = Q2R y.
Proof. rewrite Qeq_bool_iff. split; [apply Qeq_eqR | apply eqR_Qeq]. Qed.

(** Unlike [forallb], this stops at the first failure when it is compiled. *)
Fixpoint below (n : nat) (test : nat -> bool) : bool :=
  match n with O => true | S n => if test n then below n test else false end.

Lemma below_spec n test : below n test = true <-> forall i, (i < n)%nat -> test i = true.
Proof.
  induction n; cbn; [easy|]. split.
  - intros [N B]%andb_prop i I. destruct (Nat.eq_dec i n) as [->|]; trivial.
    apply IHn; [trivial | lia].
  - intros H. rewrite H, IHn; auto.
Qed.

Definition profile_dec := list_eq_dec Nat.eq_dec.
Definition member s l : bool := if in_dec profile_dec s l then true else false.

Lemma member_spec s l : member s l = true <-> In s l.
Proof. unfold member. now destruct in_dec. Qed.

Fixpoint qsum (n : nat) (f : nat -> Q) : Q :=
  match n with O => 0%Q | S n => Qred (qsum n f + f n) end.

Lemma qsum_spec n f g : (forall i, f i = Q2R (g i)) -> sum n f = Q2R (qsum n g).
Proof.
  intros H. induction n; cbn [sum qsum]; [unfold Q2R; cbn; lra|].
  now rewrite reduced_spec, Q2R_plus, IHn, H.
Qed.

Definition qmax : list Q -> Q := fold_right (fun x y => if Qle_bool x y then y else x) 0%Q.

Lemma qmax_spec x l : In x l -> Q2R x <= Q2R (qmax l).
Proof.
  induction l as [|y l IH]; [easy|]. simpl. generalize (le_spec y (qmax l)).
  destruct (Qle_bool y (qmax l)); intros H [->|?%IH]; intuition lra.
Qed.

(** Real numbers compare with the listed ones as the greatest of those below them does. *)
Lemma rounded (f : Q -> R) first l x : f first <= x ->
  exists y, In y (first :: l) /\ f first <= f y <= x /\ forall z, In z l -> f z <= x -> f z <= f y.
Proof.
  intros F. destruct (finite_maximum f (first :: l) (fun y => In y (first :: l) /\ f y <= x))
    as (y & [I B] & top); [tauto | eauto with datatypes |].
  exists y. auto 6 with datatypes.
Qed.
