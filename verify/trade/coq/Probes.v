(** Lemma 2, and the law of the random injection. *)

From Gamecert Require Export Rounds UniformDraws.

Lemma samples_probe p sb : in_unit p -> in_square sb ->
  samples (both uniform uniform) (fun x => on one_bit (probe_prices p (fst x) (snd x)) sb)
          (bernoulli (on gft (p, p) sb)).
Proof.
  destruct sb as [s b]. unfold in_square, in_unit, on, one_bit, probe_prices, gft. cbn [fst snd].
  intros P [S B] f. destruct (classic (s <= p <= b)) as [trade|none].
  - (* The probe trades for the draws above s/p, or for those below (b − p)/(1 − p). *)
    assert (exists low, 0 <= low <= 1 /\ low * p = s /\ (p = 0 -> low = 0)) as (low & L & <- & ?).
    { destruct (Req_dec p 0); [exists 0; lra | exists (s / p)].
      assert (s / p * p = s) by now field. nra. }
    assert (exists high, 0 <= high <= 1 /\ p + high * (1 - p) = b /\ (p = 1 -> high = 1))
      as (high & H' & <- & ?).
    { destruct (Req_dec p 1); [exists 1; lra | exists ((b - p) / (1 - p))].
      assert ((b - p) / (1 - p) * (1 - p) = b - p) by (field; lra). nra. }
    exists (fun coin => bernoulli (If coin < p then 1 - low else high) f). unfold bernoulli. split.
    + intros coin. cbn [fst snd]. destruct (classic (coin < p)) as [C|C].
      * apply (two_levels low (f false) (f true)); trivial; intros; rewrite !(branch_true _ _ _ C);
          [ring | rewrite holds_false | rewrite holds_true]; trivial; destruct (Req_dec p 0); nra.
      * apply (two_levels high (f true) (f false)); trivial; intros;
          rewrite !(branch_false _ _ _ C);
          [ring | rewrite holds_true | rewrite holds_false]; trivial; destruct (Req_dec p 1); nra.
    + apply (two_levels p (bernoulli (1 - low) f) (bernoulli high f)); trivial; intros;
        unfold bernoulli; cases; ring.
  - rewrite branch_false by lra. exists (fun _ => f false). split.
    + intros coin. apply (two_levels 0 0 (f false)); intros; try lra. cbn [fst snd].
      rewrite holds_false; trivial. branches; nra.
    + apply (two_levels 0 0 (f false)); intros; unfold bernoulli; lra.
Qed.

Lemma estimate_law s b p f m : in_unit s -> in_unit b -> in_unit p ->
  gft p p s b * f 1 + (1 - gft p p s b) * f 0 = m ->
  both uniform uniform (fun x => f (estimate_gft p (fst x) (snd x) s b)) m.
Proof.
  intros S B P. apply (draws_eq _ _ _ _ _
    (samples_probe p (s, b) P (conj S B) (fun bit => f (if bit then 1 else 0)))).
  intros x. f_equal. unfold on, one_bit, estimate_gft. cbn [probe_prices fst snd].
  case holdsP; intros H; symmetry; [now apply branch_true | now apply branch_false].
Qed.

Theorem lemma_2_proved : lemma_2.
Proof. intros s b p S B P. apply (estimate_law s b p (fun x => x)); trivial. ring. Qed.

Theorem variance_proved : variance.
Proof.
  intros s b p S B P g error.
  split; [apply (estimate_law s b p (fun x => (x - g) ^ 2)) |
          apply (estimate_law s b p (fun x => (1 - 2 * g) * (x - g)))]; trivial; fold g; ring.
Qed.

Lemma shuffle_length indices : length (shuffle indices) = length indices.
Proof. induction indices; cbn; rewrite ?map_keeps_length; auto. Qed.

Lemma shuffle_distinct indices : NoDup (shuffle indices).
Proof.
  induction indices as [|j rest IH]; cbn [shuffle]; constructor.
  - intros (x & E & _)%in_map_iff. destruct (Nat.eqb_spec (S x) j); lia.
  - induction IH as [|x l fresh _ ?]; constructor; trivial. intros (y & E & Y)%in_map_iff.
    replace y with x in Y; [easy|]. revert E.
    destruct (Nat.eqb_spec (S x) j), (Nat.eqb_spec (S y) j); lia.
Qed.

Definition injection_law (size K : nat) : law (list nat) :=
  fun f => product (fun k => average (size - k)) K (fun indices => f (shuffle indices)).

Lemma finite_injection size K : (K <= size)%nat ->
  finite_law (fun slots => length slots = K) (injection_law size K).
Proof.
  intros room.
  assert (F : forall k, (k < K)%nat -> finite_law (fun _ => True) (average (size - k))).
  { intros k ?. now apply (finite_map (finite_average (size - k) ltac:(lia)) _ (fun j => j)). }
  apply (finite_map (finite_product _ K _ F)). intros l [<- _]. apply shuffle_length.
Qed.

Lemma samples_injection size K : (K <= size)%nat ->
  samples (many K uniform) (injection size K) (injection_law size K).
Proof.
  intros room f. apply (samples_many _ K (fun k => weighted_index (size - k) (fun _ => 1))
                          (fun k => average (size - k))) with (f := fun l => f (shuffle l)).
  intros. apply samples_index. lia.
Qed.

(** Each price's slot is uniform. *)
Lemma injection_marginal K : forall size k g, (k < K <= size)%nat ->
  injection_law size K (fun slots => g (nth k slots O)) = average size g.
Proof.
  induction K; intros [|size] k g room; try lia. assert (F := finite_injection size K ltac:(lia)).
  pose (swap j x := if S x =? j then O else S x).
  change (average (S size) (fun j => injection_law size K
            (fun slots => g (nth k (j :: map (swap j) slots) O))) = average (S size) g).
  destruct k as [|k]; [apply law_eq; intros j; apply (law_const F (g j))|].
  assert (N : 0 < INR size) by (apply lt_0_INR; lia).
  assert (A := finite_average (S size) ltac:(lia)).
  rewrite (law_ext A _ (fun j => / INR size * (sum (S size) g - g j))).
  { linear A. change (fun x => g x) with g. unfold average. rewrite S_INR. field. lra. }
  intros j J. rewrite (law_ext F _ (fun slots => g (swap j (nth k slots O)))).
  2: { intros slots L. cbn [nth]. f_equal. rewrite <- (map_nth (swap j)). apply nth_indep.
       rewrite map_keeps_length. lia. }
  rewrite (IHK size k (fun x => g (swap j x))) by lia. unfold average, Rdiv. rewrite Rmult_comm.
  f_equal. rewrite sum_first. destruct j as [|j]; [cbn; ring|].
  rewrite (sum_ext size _ (fun x => g (S x) + if x =? j then g O - g (S j) else 0)).
  - rewrite sum_add, sum_single by lia. ring.
  - intros x _. unfold swap. cbn [Nat.eqb]. destruct (Nat.eqb_spec x j) as [->|]; ring.
Qed.
