(** Equation 17, repaired: regret is a sum over the spheres around the dominant order. *)

From Coq Require Import Bool.
From Gamecert Require Export Zooming.
From Gamecert Require Import CleanEvent Spheres.

Definition packing_size (k : nat) := 2600 * (INR k + 1) ^ 2 * (163 / 100) ^ k.

Definition spheres_bound k T lambda := sqrt (108 * INR k * INR T * ln (INR T))
  + 108 * (INR k ^ 2 * packing_size k) * (ln (INR T) / lambda).

(** At most [count] orders share T purchases, and each has n Δ² ≤ B. They cost √(count B T). *)
Lemma few_orders n (pulled gap : nat -> R) (among : nat -> bool) B T :
  (forall a, (a < n)%nat -> 0 <= pulled a /\ pulled a * gap a ^ 2 <= B) ->
  sum n pulled = T -> 0 < T -> 0 < B -> 0 < INR (tally n among) ->
  sum n (fun a => if among a then pulled a * gap a else 0) <= sqrt (INR (tally n among) * B * T).
Proof.
  intros H whole P Q C. set (root := sqrt _).
  assert (positive : 0 < INR (tally n among) * B * T) by now repeat apply Rmult_lt_0_compat.
  assert (R : 0 < root) by now apply sqrt_lt_R0.
  assert (square : root * root = INR (tally n among) * B * T) by (apply sqrt_sqrt; lra).
  apply Rmult_le_reg_l with (2 * root * T); [nra|]. rewrite <- sum_scale.
  apply Rle_trans with (sum n (fun a => root ^ 2 * pulled a + T ^ 2 * B * if among a then 1
    else 0)).
  - apply sum_le. intros a [N S]%H. destruct (among a); [|nra].
    assert (0 <= pulled a * (root - T * gap a) ^ 2) by auto using Rmult_le_pos, pow2_ge_0.
    apply (Rmult_le_compat_l (T ^ 2)) in S; [lra | nra].
  - rewrite sum_add, !sum_scale, whole, <- tally_sum. apply (f_equal (Rmult T)) in square. lra.
Qed.

Lemma all_pulls h n T : (forall t, (t < T)%nat -> (bought h t < n)%nat) ->
  sum n (pulls h T) = INR T.
Proof.
  intros H. rewrite <- (Rmult_1_r (INR T)), <- sum_const, (by_order h n (fun _ => 1)) by trivial.
  apply sum_ext. intros. ring.
Qed.

Section Run.
  Variables (k T : nat) (lambda : R) (h : history) (active : nat -> list nat) (u : nat -> R) (d :
    nat).
  Hypotheses (run : zooming_run k T lambda h active u d) (good : clean k T h u).

  Let code l a := if in_dec Nat.eq_dec a (active T) then hamming k a d =? S l else false.
  Let cost := 108 * INR k * (ln (INR T) / lambda).

  Lemma gap_on_sphere l a : code l a = true ->
    In a (active T) /\ hamming k a d = S l /\ lambda * (1 / INR k) * INR l <= u d - u a.
  Proof.
    unfold code. destruct in_dec as [A|]; [|easy]. intros H%Nat.eqb_eq. repeat split; trivial.
    generalize (gap_range _ _ _ _ _ _ _ run a (active_valid _ _ _ _ _ _ _ run T a (le_n T) A)).
    rewrite distance_is, H, S_INR. lra.
  Qed.

  Lemma few_on_sphere l : INR (tally (2 ^ k) (code l)) <= packing_size k.
  Proof.
    apply (lemma_3_spheres_proved k (S l) d); [lia | now intros a _ H%gap_on_sphere |].
    intros a b I (A & _ & X)%gap_on_sphere (B & _ & Y)%gap_on_sphere.
    generalize (separated _ _ _ _ _ _ _ run good T a b (le_n T) A B ltac:(lia))
      (Rmin_glb _ _ _ X Y).
    destruct (run_facts _ _ _ _ _ _ _ run) as (_ & L & _ & step & _). rewrite distance_is. intros.
    apply INR_lt. replace (S l - 1)%nat with l by lia. rewrite mult_INR. cbn [INR].
    apply Rmult_lt_reg_l with (lambda * (1 / INR k)); [nra | lra].
  Qed.

  Lemma cost_nonneg : 0 <= cost.
  Proof.
    destruct (run_facts _ _ _ _ _ _ _ run) as ([_ L]%horizon_bounds & P & _).
    apply Rmult_le_pos; [generalize (pos_INR k) | apply div_nonneg]; lra.
  Qed.

  Lemma order_cost a : (a < 2 ^ k)%nat -> pulls h T a * (u d - u a) <=
    (if hamming k a d =? 1 then pulls h T a * (u d - u a) else 0)
    + cost * sum k (fun l => if code l a then 1 else 0).
  Proof.
    intros A. assert (C := cost_nonneg).
    destruct (run_facts _ _ _ _ _ _ _ run) as (_ & L & D & step & whole).
    assert (P : forall l, (l < k)%nat -> 0 <= if code l a then 1 else 0)
      by (intros; destruct (code l a); lra).
    assert (rest := Rmult_le_pos _ _ C (sum_nonneg _ _ P)).
    destruct (in_dec Nat.eq_dec a (active T)) as [I|N].
    2: { rewrite (inactive _ _ _ _ _ _ _ run T a (le_n T) N). destruct (_ =? 1); lra. }
    generalize (hamming_le k a d).
    destruct (hamming k a d) as [|[|l]] eqn:H; cbn [Nat.eqb]; intros K; [|lra|].
    { apply hamming_zero in H as ->; trivial. lra. }
    assert (on : code (S l) a = true)
      by (unfold code; destruct in_dec; [now apply Nat.eqb_eq | easy]).
    assert (one := term_le_sum k _ (S l) P K). cbn beta in one. rewrite on in one.
    apply gap_on_sphere in on as (_ & _ & G). rewrite S_INR in G.
    enough (pulls h T a * (u d - u a) <= cost) by nra.
    assert (unit : 0 < lambda * (1 / INR k)) by nra. apply Rmult_le_reg_r with (1 := unit).
    replace (cost * _) with (108 * ln (INR T)) by (unfold cost; field; split; nra).
    eapply Rle_trans; [|apply (seldom_bought _ _ _ _ _ _ _ run good T a (le_n T))].
    assert (lambda * (1 / INR k) <= u d - u a) by (generalize (pos_INR l); nra).
    assert (0 <= pulls h T a * (u d - u a)) by (apply Rmult_le_pos; [apply pulls_nonneg | lra]).
    nra.
  Qed.

  Lemma clean_regret : sum T (fun t => u d - u (bought h t)) <= spheres_bound k T lambda.
  Proof.
    assert (valid := bought_valid _ _ _ _ _ _ _ run).
    destruct (run_facts _ _ _ _ _ _ _ run) as ([two L]%horizon_bounds & _ & _ & step & whole).
    rewrite (by_order h (2 ^ k) (fun a => u d - u a)) by trivial.
    eapply Rle_trans; [apply sum_le, order_cost|]. rewrite sum_add. apply Rplus_le_compat.
    - assert (K : INR (tally (2 ^ k) (fun a => hamming k a d =? 1)) = INR k)
        by now rewrite tally_sum, sphere_size, binomial_1.
      eapply Rle_trans; [apply few_orders with (B := 108 * ln (INR T)) (T := INR T)|]; rewrite ?K;
        try nra.
      + split; [apply pulls_nonneg | now apply (seldom_bought _ _ _ _ _ _ _ run)].
      + now apply all_pulls.
      + right. f_equal. ring.
    - rewrite sum_scale, sum_swap. apply Rle_trans with (cost * sum k (fun _ => packing_size k)).
      + apply Rmult_le_compat_l, sum_le; [apply cost_nonneg|]. intros l _. rewrite <- tally_sum.
        apply few_on_sphere.
      + rewrite sum_const. unfold cost. lra.
  Qed.
End Run.

Lemma short_horizon k T : (1 <= k)%nat -> (2 <= T <= 20)%nat ->
  INR T * 3 <= sqrt (108 * INR k * INR T * ln (INR T)).
Proof.
  intros K%le_INR [[two L]%horizon_bounds short%le_INR]. cbn [INR] in K, short.
  assert (INR T <= 12 * ln (INR T)).
  { destruct (Rle_dec 8 (INR T)); [generalize (ln_at_least 2 3 (INR T)); cbn [INR]|]; lra. }
  rewrite <- (sqrt_square (INR T * 3)) by lra. apply sqrt_le_1_alt.
  assert (INR T <= 12 * INR k * ln (INR T)) by nra. nra.
Qed.

Theorem expected_regret k T lambda A (E : expectation A) h u d : (2 <= T)%nat ->
  learns k T lambda E h u d -> effective_regret T E h u d
    <= spheres_bound k T lambda + 6 / INR T ^ 2.
Proof.
  intros long (K & L & C & N & Z). destruct (noisy_range _ _ _ _ _ _ N) as [U valid].
  assert (far : 0 <= 108 * (INR k ^ 2 * packing_size k) * (ln (INR T) / lambda)).
  { generalize (horizon_bounds T long). intro. unfold packing_size.
    apply Rmult_le_pos; [|apply div_nonneg; lra].
    repeat (apply pow2_ge_0 || apply pow_le || lra || apply Rmult_le_pos). }
  apply (regret_from_clean k); trivial; [exact lemma_1_buyer_proved | apply C | |].
  { apply Rplus_le_le_0_compat; [apply sqrt_pos | trivial]. }
  intros x good. destruct (le_lt_dec 21 T).
  - destruct (Z x) as [active ?]. apply clean_regret with active; trivial. unfold zooming_run.
    auto 7.
  - apply Rle_trans with (sum T (fun _ => 3)).
    + apply sum_le. intros t I. generalize (U d (proj1 C)) (U _ (valid x t I)). lra.
    + rewrite sum_const. generalize (short_horizon k T K ltac:(lia)). unfold spheres_bound. lra.
Qed.
