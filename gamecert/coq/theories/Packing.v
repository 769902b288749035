(** The Hamming metric, and the sphere-packing bound for words of constant weight. *)

From Coq Require Import Bool.
From Gamecert Require Export Hamming Binomial.

Local Notation bit := Nat.testbit.
Local Notation ind b := (if b then 1 else 0).

Lemma tally_le k : forall p, (tally k p <= k)%nat.
Proof.
  induction k; intros p; cbn; trivial. specialize (IHk (fun i => p (S i))).
  destruct (p O); cbn; lia.
Qed.

(** What holds of each position holds of the tallies. *)
Lemma tally_compare k : forall p q r s,
  (forall i, Nat.b2n (p i) + Nat.b2n (q i) <= Nat.b2n (r i) + Nat.b2n (s i))%nat ->
  (tally k p + tally k q <= tally k r + tally k s)%nat.
Proof.
  induction k; intros p q r s H; cbn; trivial.
  generalize (H O) (IHk _ _ _ _ (fun i => H (S i))). lia.
Qed.

Lemma tally_none k : forall p, (forall i, p i = false) -> tally k p = O.
Proof. induction k; intros p H; cbn; trivial. now rewrite H, IHk. Qed.

Lemma tally_ext k : forall p q, (forall i, (i < k)%nat -> p i = q i) -> tally k p = tally k q.
Proof.
  induction k; intros p q H; cbn; trivial. f_equal; [f_equal | apply IHk]; auto with arith.
Qed.

Lemma tally_split k : forall p q r, (forall i, Nat.b2n (p i) = Nat.b2n (q i) + Nat.b2n (r i))%nat ->
  tally k p = (tally k q + tally k r)%nat.
Proof.
  induction k; intros p q r H; cbn; trivial. generalize (H O) (IHk _ _ _ (fun i => H (S i))). lia.
Qed.

Lemma tally_negb k : forall p, (tally k p + tally k (fun i => negb (p i)))%nat = k.
Proof.
  induction k; intros p; cbn; trivial. specialize (IHk (fun i => p (S i))).
  destruct (p O); cbn in *; lia.
Qed.

Lemma tally_last k : forall p, tally (S k) p = (tally k p + Nat.b2n (p k))%nat.
Proof. induction k; intros p; [cbn; lia|]. specialize (IHk (fun i => p (S i))). cbn in *. lia. Qed.

Lemma tally_sum k p : INR (tally k p) = sum k (fun i => ind (p i)).
Proof. induction k; trivial. rewrite tally_last, plus_INR, IHk. cbn. now destruct (p k). Qed.

Lemma hamming_le k a b : (hamming k a b <= k)%nat.
Proof. apply tally_le. Qed.

Lemma hamming_self k a : hamming k a a = O.
Proof. apply tally_none. intros. apply xorb_nilpotent. Qed.

Lemma hamming_symmetric k a b : hamming k a b = hamming k b a.
Proof. apply tally_ext. intros. apply xorb_comm. Qed.

Lemma hamming_triangle k a b c : (hamming k a c <= hamming k a b + hamming k b c)%nat.
Proof.
  eapply Nat.le_trans;
    [|apply (tally_compare k (fun i => xorb (bit a i) (bit c i)) (fun _ => false))].
  - apply Nat.le_add_r.
  - intros i. destruct (bit a i), (bit b i), (bit c i); cbn; lia.
Qed.

Lemma hamming_zero k : forall a b, (a < 2 ^ k)%nat -> (b < 2 ^ k)%nat -> hamming k a b = O -> a = b.
Proof.
  induction k; intros a b; [cbn; lia|].
  change (hamming (S k) a b)
    with (Nat.b2n (xorb (Nat.odd a) (Nat.odd b)) + hamming k (Nat.div2 a) (Nat.div2 b))%nat.
  generalize (IHk (Nat.div2 a) (Nat.div2 b)) (Nat.div2_odd a) (Nat.div2_odd b).
  destruct (Nat.odd a), (Nat.odd b); cbn; lia.
Qed.

Lemma antipode k : forall b, exists a, (a < 2 ^ k)%nat /\ hamming k a b = k.
Proof.
  induction k; intros b; [exists O; auto|]. destruct (IHk (Nat.div2 b)) as (a & A & H).
  exists (2 * a + Nat.b2n (negb (bit b 0)))%nat. split; [destruct (negb _); cbn; lia|].
  rewrite <- H at 2. unfold hamming. cbn [tally]. rewrite Nat.testbit_0_r.
  rewrite (tally_ext k _ (fun i => xorb (bit a i) (bit (Nat.div2 b) i))).
  - now destruct (bit b 0).
  - intros. now rewrite Nat.testbit_succ_r.
Qed.

Lemma sum_halves n f : sum (2 * n) f = sum n (fun a => f (2 * a)%nat + f (S (2 * a))).
Proof.
  induction n; trivial. replace (2 * S n)%nat with (S (S (2 * n))) by lia. cbn [sum]. lra.
Qed.

(** The positions, among those that pass [test], in which y differs from the centre. *)
Definition flips k (test centre : nat -> bool) y :=
  tally k (fun i => test i && xorb (bit y i) (centre i)).

(** The words that flip a of the positions that pass the test, and b of the others. *)
Lemma count_flips k : forall test centre a b,
  sum (2 ^ k) (fun y => ind ((flips k test centre y =? a)
                             && (flips k (fun i => negb (test i)) centre y =? b)))
  = binomial (tally k test) a * binomial (tally k (fun i => negb (test i))) b.
Proof.
  induction k; intros test centre a b; [destruct a, b; cbn; ring|].
  specialize (IHk (fun i => test (S i)) (fun i => centre (S i))). cbn beta in IHk.
  assert (step : forall test y,
    flips (S k) test centre y = (Nat.b2n (test O && xorb (Nat.odd y) (centre O))
    + flips k (fun i => test (S i)) (fun i => centre (S i)) (Nat.div2 y))%nat) by trivial.
  rewrite Nat.pow_succ_r', sum_halves. erewrite sum_ext.
  2: { intros y _. rewrite !step, Nat.div2_double, Nat.div2_succ_double, Nat.odd_succ, Nat.odd_mul,
         Nat.even_mul. reflexivity. }
  rewrite sum_add. cbn [tally].
  assert (none : forall p : nat -> bool, sum (2 ^ k) (fun y => ind (p y && false)) = 0).
  { intros. rewrite sum_zero; [ring|]. intros. now rewrite andb_false_r. }
  destruct (test O); [destruct a | destruct b]; destruct (centre O); cbn;
    rewrite ?IHk, ?none, ?sum_const, ?binomial_0; ring.
Qed.

Theorem sphere_size k centre l : sum (2 ^ k) (fun y => ind (hamming k y centre =? l))
  = binomial k l.
Proof.
  generalize (count_flips k (fun _ => true) (bit centre) l 0) (tally_negb k (fun _ => true)).
  rewrite binomial_0, Rmult_1_r, (tally_none k (fun _ => negb true)), Nat.add_0_r by trivial.
  intros H K. rewrite K in H. rewrite <- H. apply sum_ext. intros y _. unfold flips.
  now rewrite (tally_none k (fun i => negb true && _)), andb_true_r.
Qed.

Lemma sum_at n a (f : nat -> R) : (a < n)%nat ->
  sum n (fun b => if a =? b then f b else 0) = f a.
Proof.
  intros A. rewrite (sum_split n _ a A), Nat.eqb_refl, (sum_zero n);
    [ring|].
  intros b _. rewrite (Nat.eqb_sym a b). now destruct (b =? a).
Qed.

Lemma sum_at_most_one n (p : nat -> bool) :
  (forall a b, (a < b < n)%nat -> p a = true -> p b = true -> False) ->
  sum n (fun a => ind (p a)) <= 1.
Proof.
  induction n; intros H; cbn; [lra|]. destruct (p n) eqn:N.
  - rewrite (sum_zero n); [lra|]. intros a A.
    destruct (p a) eqn:P; trivial. destruct (H a n); auto.
  - rewrite Rplus_0_r. apply IHn. intros a b I. apply H. lia.
Qed.

(** Words at distance l from the origin and more than 4j apart. Flipping j positions toward the
    origin and j away from it stays on the sphere, and no point is reached from two words. *)
Theorem sphere_packing k origin l j (code : nat -> bool) :
  (forall a, (a < 2 ^ k)%nat -> code a = true -> hamming k a origin = l) ->
  (forall a b, (a < b < 2 ^ k)%nat -> code a = true -> code b = true ->
    (4 * j < hamming k a b)%nat) ->
  sum (2 ^ k) (fun a => ind (code a)) * (binomial l j * binomial (k - l) j) <= binomial k l.
Proof.
  intros weight apart. pose (off a i := xorb (bit a i) (bit origin i)).
  pose (reaches a y := (flips k (off a) (bit a) y =? j)
                       && (flips k (fun i => negb (off a i)) (bit a) y =? j)).
  assert (near : forall a y, reaches a y = true ->
                 hamming k y a = (j + j)%nat /\ hamming k y origin = hamming k a origin).
  { intros a y [F%Nat.eqb_eq G%Nat.eqb_eq]%andb_prop. split.
    - rewrite <- F at 1. rewrite <- G. apply tally_split. intros i. destruct (off a i); cbn; lia.
    - enough (hamming k y origin + flips k (off a) (bit a) y
              = hamming k a origin + flips k (fun i => negb (off a i)) (bit a) y)%nat by lia.
      apply Nat.le_antisymm; apply tally_compare; intros i; unfold off;
        destruct (bit a i), (bit y i), (bit origin i); cbn; lia. }
  rewrite <- (sphere_size k origin l), Rmult_comm, <- sum_scale.
  rewrite (sum_ext _ _ (fun a => sum (2 ^ k) (fun y => ind (code a && reaches a y)))).
  - rewrite sum_swap. apply sum_le. intros y _. destruct (Nat.eqb_spec (hamming k y origin) l).
    + apply sum_at_most_one. intros a b I [A [N _]%near]%andb_prop [B [M _]%near]%andb_prop.
      generalize (apart a b I A B) (hamming_triangle k a y b) (hamming_symmetric k a y). lia.
    + rewrite sum_zero; [lra|]. intros a A.
      destruct (code a && _) eqn:H; trivial. apply andb_prop in H as [C%weight [_ N]%near]; lia.
  - intros a A. destruct (code a) eqn:C; cbn [andb]; [|rewrite sum_const; ring].
    unfold reaches. rewrite count_flips. generalize (weight a A C) (tally_negb k (off a)).
    change (hamming k a origin) with (tally k (off a)). intros -> K.
    replace (tally k _) with (k - l)%nat by lia. ring.
Qed.
