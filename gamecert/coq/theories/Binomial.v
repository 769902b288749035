(** Binomial coefficients, and the entropy bounds on them. *)

From Gamecert Require Export Sums.

Fixpoint binomial (n j : nat) : R :=
  match n, j with
  | _, O => 1
  | O, S _ => 0
  | S n, S j => binomial n j + binomial n (S j)
  end.

Lemma binomial_0 n : binomial n 0 = 1.
Proof. now destruct n. Qed.

Lemma binomial_1 n : binomial n 1 = INR n.
Proof. induction n; trivial. rewrite S_INR. cbn. rewrite binomial_0. lra. Qed.

Lemma binomial_nonneg n : forall j, 0 <= binomial n j.
Proof. induction n; intros [|j]; cbn; try lra. generalize (IHn j) (IHn (S j)). lra. Qed.

Lemma binomial_beyond n : forall j, (n < j)%nat -> binomial n j = 0.
Proof. induction n; intros [|j] J; cbn; try easy. rewrite !IHn by lia. ring. Qed.

Lemma binomial_diagonal n : binomial n n = 1.
Proof. induction n; cbn; trivial. rewrite IHn, binomial_beyond by lia. ring. Qed.

Lemma binomial_monotone n m j : (n <= m)%nat -> binomial n j <= binomial m j.
Proof.
  induction 1; [lra|]. destruct j; [rewrite !binomial_0; lra|]. cbn [binomial].
  generalize (binomial_nonneg m j). lra.
Qed.

Lemma binomial_ratio n : forall j, (INR j + 1) * binomial n (S j) = (INR n - INR j) * binomial n j.
Proof.
  induction n; intros [|j]; try (cbn [binomial INR]; ring).
  - rewrite binomial_1. cbn [binomial]. change (INR 0) with 0. ring.
  - generalize (IHn j) (IHn (S j)). rewrite !S_INR. cbn [binomial]. lra.
Qed.

Lemma binomial_symmetric a : forall b, binomial (a + b) a = binomial (a + b) b.
Proof.
  induction a; [intros; now rewrite binomial_0, binomial_diagonal|]. induction b.
  - now rewrite Nat.add_0_r, binomial_diagonal.
  - cbn [Nat.add binomial]. rewrite IHa. replace (a + S b)%nat with (S a + b)%nat by lia. lra.
Qed.

Theorem binomial_theorem z n : forall m, (n < m)%nat ->
  sum m (fun j => binomial n j * z ^ j) = (1 + z) ^ n.
Proof.
  assert (shift : forall f m, sum (S m) f = f O + sum m (fun j => f (S j))).
  { induction m; cbn in *; lra. }
  induction n; intros [|m] M; try easy; rewrite shift; cbn [binomial pow].
  - rewrite sum_scale. ring.
  - rewrite (sum_ext m _ (fun j => z * (binomial n j * z ^ j) + binomial n (S j) * z ^ S j))
      by (intros; cbn; ring).
    generalize (IHn (S m) ltac:(lia)). rewrite shift, sum_add, sum_scale, IHn, binomial_0 by lia.
    cbn [pow]. lra.
Qed.

Theorem binomial_upper z n j : 0 <= z -> binomial n j * z ^ j <= (1 + z) ^ n.
Proof.
  intros Z. rewrite <- (binomial_theorem z n (S (n + j))) by lia.
  apply (term_le_sum _ (fun j => binomial n j * z ^ j)); [|lia]. intros.
  apply Rmult_le_pos; [apply binomial_nonneg | now apply pow_le].
Qed.

(** At z = j/(n − j), term j is the greatest of the n + 1. *)
Theorem binomial_lower z n j : 0 <= z -> z * (INR n - INR j) = INR j ->
  (1 + z) ^ n <= (INR n + 1) * (binomial n j * z ^ j).
Proof.
  intros Z mode. pose (term i := binomial n i * z ^ i).
  assert (P : forall i, 0 <= term i).
  { intros. apply Rmult_le_pos; [apply binomial_nonneg | now apply pow_le]. }
  assert (step : forall i, (INR i + 1) * (term (S i) - term i)
                           = ((1 + z) * (INR j - INR i) - 1) * term i).
  { intros. replace (_ - 1) with (z * (INR n - INR i) - (INR i + 1)) by lra.
    generalize (f_equal (Rmult (z * z ^ i)) (binomial_ratio n i)). unfold term. cbn [pow]. lra. }
  assert (up : forall i m, (i <= m)%nat -> (m <= j)%nat -> term i <= term m).
  { induction 1 as [|m _ IH]; intros M; [lra|]. specialize (IH ltac:(lia)).
    apply le_INR in M. rewrite S_INR in M. assert (0 <= (1 + z) * (INR j - INR m) - 1) by nra.
    generalize (step m) (P m) (pos_INR m). nra. }
  assert (down : forall i, (j <= i)%nat -> term i <= term j).
  { induction 1 as [|m M IH]; [lra|]. apply le_INR in M.
    assert ((1 + z) * (INR j - INR m) - 1 <= 0) by nra. generalize (step m) (P m) (pos_INR m).
    nra. }
  rewrite <- (binomial_theorem z n (S n)), <- S_INR, <- sum_const by lia. apply sum_le.
  intros i _. destruct (Nat.le_ge_cases i j); [now apply up | now apply down].
Qed.

(** With c = q + 1, the rate may be anything up to 2^(c H(1/c)), which is c^c / q^q. *)
Corollary binomial_rate q rate j n k : (0 < q)%nat -> (S q * j <= n <= k)%nat ->
  0 <= rate <= INR q * (1 + / INR q) ^ S q -> rate ^ j <= (INR k + 1) * binomial n j.
Proof.
  intros Q%lt_0_INR N R. assert (Z := Rinv_0_lt_compat _ Q).
  apply Rle_trans with ((INR (S q * j) + 1) * binomial (S q * j) j).
  - apply Rmult_le_reg_r with ((/ INR q) ^ j); [now apply pow_lt|]. rewrite Rmult_assoc.
    eapply Rle_trans; [|apply binomial_lower; [|rewrite mult_INR, S_INR; field]; lra].
    rewrite pow_mult, <- Rpow_mult_distr. apply pow_incr. split; [nra|].
    apply Rmult_le_reg_l with (1 := Q). replace (INR q * (rate * _)) with rate by (field; lra). lra.
  - generalize (pos_INR (S q * j)) (le_INR (S q * j) k ltac:(lia)). intros.
    apply Rmult_le_compat; [lra | apply binomial_nonneg | lra | now apply binomial_monotone].
Qed.
