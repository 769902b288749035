(** The Johnson bound and the Elias–Bassalygo bound on binary codes. *)

From Coq Require Import Bool.
From Gamecert Require Export Packing.

Local Notation ind b := (if b then 1 else 0).

Lemma sum_product n f g : sum n f * sum n g = sum n (fun a => sum n (fun b => f a * g b)).
Proof.
  rewrite Rmult_comm, <- sum_scale. apply sum_ext. intros. rewrite sum_scale. apply Rmult_comm.
Qed.

(** Words at distance w from y, and at least d apart. Centred at their expected bit w/k they have
    negative inner products, yet their sum has a square that is not negative. *)
Theorem johnson_bound k y w d (code : nat -> bool) : (0 < k)%nat -> 0 <= d ->
  (forall a, code a = true -> hamming k a y = w) ->
  (forall a b, (a < b < 2 ^ k)%nat -> code a = true -> code b = true -> d <= INR (hamming k a b)) ->
  INR (tally (2 ^ k) code) * (2 * INR w ^ 2 - 2 * INR k * INR w + INR k * d) <= INR k * d.
Proof.
  intros K%lt_0_INR D weight apart. assert (N := pos_INR (tally (2 ^ k) code)).
  set (margin := _ + INR k * d). rewrite tally_sum in *. set (count := sum _ _) in *.
  pose (off a i := ind (xorb (Nat.testbit a i) (Nat.testbit y i))).
  pose (v a i := ind (code a) * (INR k * off a i - INR w)).
  assert (inner : forall a b, code a = true -> code b = true -> sum k (fun i => v a i * v b i)
                  = INR k / 2 * (INR k * (d - INR (hamming k a b)) - margin)).
  { intros a b A B.
    rewrite (sum_ext k _ (fun i => (INR k ^ 2 / 2 - INR k * INR w) * (off a i + off b i)
      - INR k ^ 2 / 2 * ind (xorb (Nat.testbit a i) (Nat.testbit b i)) + INR w ^ 2)).
    - rewrite sum_add, sum_minus, !sum_scale, sum_add, sum_const. unfold off. rewrite <- !tally_sum.
      fold (hamming k a y) (hamming k b y) (hamming k a b). rewrite (weight a A), (weight b B).
      unfold margin. field.
    - intros i _. unfold v, off. rewrite A, B.
      destruct (Nat.testbit a i), (Nat.testbit b i), (Nat.testbit y i); cbn [xorb]; field. }
  assert (square :
    0 <= sum (2 ^ k) (fun a => sum (2 ^ k) (fun b => sum k (fun i => v a i * v b i)))).
  { rewrite (sum_ext _ _ _ (fun a _ => sum_swap _ _ _)), sum_swap. apply sum_nonneg. intros i _.
    rewrite <- sum_product. apply Rle_0_sqr. }
  assert (H : 0 <= INR k / 2 * (INR k * d - margin * count) * count).
  { apply Rle_trans with (1 := square). unfold count at 2. rewrite <- sum_scale. apply sum_le.
    intros a A.
    destruct (code a) eqn:C.
    2: { rewrite sum_zero; [lra|]. intros.
         rewrite sum_zero; [lra|]. intros. unfold v. rewrite C. ring. }
    apply Rle_trans with (sum (2 ^ k) (fun b =>
      INR k / 2 * ((if a =? b then INR k * d else 0) - margin * ind (code b)))).
    2: { rewrite sum_scale, sum_minus, sum_scale, (sum_at _ a (fun _ => _) A). fold count.
         lra. }
    apply sum_le. intros b B. destruct (code b) eqn:E.
    - rewrite inner by trivial. apply Rmult_le_compat_l; [lra|].
      destruct (Nat.eqb_spec a b) as [->|]; [rewrite hamming_self; cbn; lra|].
      enough (d <= INR (hamming k a b)) by nra.
      destruct (le_lt_dec b a); [rewrite hamming_symmetric|]; apply apart; trivial; lia.
    - rewrite sum_zero by (intros; unfold v; rewrite E; ring).
      destruct (Nat.eqb_spec a b); [congruence | lra]. }
  destruct N as [N | <-]; [|nra]. assert (0 < INR k * count) by nra. nra.
Qed.

(** Each word is on C(k, w) spheres of radius w, and Johnson's bound limits what each holds. *)
Theorem elias_bound k w d (code : nat -> bool) : (0 < k)%nat -> 0 <= d ->
  (forall a b, (a < b < 2 ^ k)%nat -> code a = true -> code b = true -> d <= INR (hamming k a b)) ->
  (2 * INR w ^ 2 - 2 * INR k * INR w + INR k * d) * (binomial k w * INR (tally (2 ^ k) code))
  <= 2 ^ k * (INR k * d).
Proof.
  intros K D apart. rewrite tally_sum, <- sum_scale.
  rewrite (sum_ext _ _ (fun a => sum (2 ^ k) (fun y => ind (code a && (hamming k y a =? w))))).
  - replace (2 ^ k) with (INR (2 ^ k)) by now rewrite pow_INR.
    rewrite sum_swap, <- sum_scale, <- (sum_const (2 ^ k)). apply sum_le. intros y _.
    rewrite <- tally_sum, Rmult_comm. apply johnson_bound with y; trivial.
    + intros a [_ H%Nat.eqb_eq]%andb_prop. now rewrite hamming_symmetric.
    + intros a b I [A _]%andb_prop [B _]%andb_prop. auto.
  - intros a _. destruct (code a); cbn [andb]; rewrite ?sphere_size, ?sum_const; ring.
Qed.
