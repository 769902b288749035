(** Lemmas on the protocol, and Yao's principle for regret. *)

From Gamecert Require Export FiniteLaws TradeSteps.

Definition is_value (value : of_round R) : Prop :=
  forall p q s b, in_unit s -> in_unit b -> in_unit (value p q s b).

Lemma gft_value : is_value gft.
Proof. unfold is_value, in_unit, gft. intros. branches; lra. Qed.

Lemma welfare_value : is_value social_welfare.
Proof. unfold is_value, in_unit, social_welfare. intros. branches; lra. Qed.

Lemma on_unit value T v pq t : is_value value -> is_sequence T v ->
  in_unit (on value pq (valuations v t)).
Proof.
  intros V [_ H]. rewrite Forall_forall in H. unfold valuations.
  destruct (nth_in_or_default t v (0, 0)) as [[]%H | ->]; apply V; trivial; cbn; split; lra.
Qed.

Lemma total_first value p q sb v : total value p q (sb :: v) =
  on value (p, q) sb + total value p q v.
Proof. apply sum_first. Qed.

Lemma total_between value T v p q : is_value value -> is_sequence T v ->
  0 <= total value p q v <= INR T.
Proof.
  intros V H. generalize (sum_between (length v) _ 0 1 (fun t _ => on_unit value T v (p, q) t V H)).
  destruct H as [<- _]. unfold total. lra.
Qed.

Lemma total_iid {P D} value p q T : finite_law P D ->
  iid D T (total value p q) = INR T * D (on value (p, q)).
Proof.
  intros H. induction T; [cbn; ring|]. rewrite iid_first, S_INR.
  rewrite (law_eq D _ (fun sb => on value (p, q) sb + iid D T (total value p q))).
  - rewrite (law_add H), (law_const H), IHT. ring.
  - intros sb. erewrite (law_eq (iid D T)) by (intros; apply total_first).
    now linear (finite_iid _ D T H).
Qed.

Definition in_square (sb : R * R) : Prop := in_unit (fst sb) /\ in_unit (snd sb).

(** Like [branches], but drops each side that cannot happen. *)
Ltac cases :=
  repeat match goal with
  | |- context [branch ?c _ _] =>
      lazymatch c with context [branch] => fail | _ => idtac end;
      first [ rewrite !(branch_true c) by lra | rewrite !(branch_false c) by lra
            | let H := fresh in destruct (classic c) as [H|H];
              [rewrite !(branch_true c) by exact H | rewrite !(branch_false c) by exact H] ]
  end.

Section Protocol.
  Context {Signal : Type} (feedback : of_round Signal).
  Implicit Types l : strategy Signal.

  (** What is left of a strategy after the first signal. *)
  Definition after l z : strategy Signal := fun h => l (z :: h).

  Lemma history_first l sb v t : let z := on feedback (l []) sb in
    history feedback l (sb :: v) (S t) = z :: history feedback (after l z) v t.
  Proof.
    induction t; [easy|]. cbn zeta in *. remember (S t) as next. cbn [history]. rewrite IHt.
    now subst.
  Qed.

  Lemma earned_first value l sb v : earned feedback value l (sb :: v) =
    on value (l []) sb + earned feedback value (after l (on feedback (l []) sb)) v.
  Proof.
    unfold earned. cbn [length]. rewrite sum_first. f_equal. apply sum_ext. intros t _.
    now rewrite history_first.
  Qed.

  Lemma history_length l v t : length (history feedback l v t) = t.
  Proof. induction t; cbn; rewrite ?last_length; auto. Qed.

  Lemma history_prefix l v t T : (t <= T)%nat ->
    firstn t (history feedback l v T) = history feedback l v t.
  Proof.
    induction 1; [apply firstn_all2; now rewrite history_length|]. cbn.
    rewrite firstn_app, history_length. replace (t - m)%nat with O by lia. now rewrite app_nil_r.
  Qed.

  Lemma history_nth l v t T z : (t < T)%nat ->
    nth t (history feedback l v T) z = on feedback (l (history feedback l v t)) (valuations v t).
  Proof.
    induction 1; cbn [history].
    - rewrite <- (history_length l v t) at 1. apply nth_middle.
    - now rewrite app_nth1 by (rewrite history_length; lia).
  Qed.

  Lemma earned_between value l T v : is_value value -> is_sequence T v ->
    0 <= earned feedback value l v <= INR T.
  Proof.
    intros V H. generalize (sum_between (length v) _ 0 1
      (fun t _ => on_unit value T v (l (history feedback l v t)) t V H)).
    destruct H as [<- _]. unfold earned. lra.
  Qed.

  (** Against independent valuations, a round's valuations are independent of its prices. *)
  Lemma earned_iid {P D} value l T : finite_law P D ->
    iid D (S T) (earned feedback value l) =
    D (on value (l [])) +
    D (fun sb => iid D T (earned feedback value (after l (on feedback (l []) sb)))).
  Proof.
    intros H. rewrite iid_first, <- (law_add H). apply law_eq. intros sb.
    erewrite (law_eq (iid D T)) by (intros; apply earned_first). now linear (finite_iid _ D T H).
  Qed.

  Lemma history_iid (D : law (R * R)) l T f :
    iid D (S T) (fun v => f (history feedback l v (S T))) =
    D (fun sb => let z := on feedback (l []) sb in
                 iid D T (fun v => f (z :: history feedback (after l z) v T))).
  Proof.
    rewrite iid_first. apply law_eq. intros sb. apply (law_eq (iid D T)). intros v.
    now rewrite history_first.
  Qed.

  (** In its first T rounds, the strategy posts only such prices. *)
  Definition posts T (ok : R * R -> Prop) l : Prop := forall h, (length h < T)%nat -> ok (l h).

  Lemma posts_first T ok l : posts (S T) ok l -> ok (l []) /\ forall z, posts T ok (after l z).
  Proof. intros H. split; [|intros z h ?]; apply H; cbn; lia. Qed.

  (** A sequence, with a price that does well on it. *)
  Definition is_instance T (vp : sequence * R) : Prop := is_sequence T (fst vp) /\ in_unit (snd vp).

  Definition regret value alpha l (vp : sequence * R) : R :=
    total value (snd vp) (snd vp) (fst vp) - alpha * earned feedback value l (fst vp).

  Theorem yao_regret (allowed : R * R -> Prop) value alpha T bound (D : law (sequence * R)) :
    is_value value -> finite_law (is_instance T) D ->
    (forall l, (forall h, allowed (l h)) -> bound <= D (regret value alpha l)) ->
    minimax_at_least feedback allowed value alpha T bound.
  Proof.
    intros V H hard Seed E l legal below less.
    assert (B : forall v, is_sequence T v -> is_bounded (fun w => earned feedback value (l w) v)).
    { intros v S. apply (bounded_between _ 0 (INR T)). intros. now apply earned_between. }
    destruct (yao H E (fun vp w => regret value alpha (l w) vp) bound) as ([v p] & [S P] & beaten).
    - intros vp [S%B _]. unfold regret. auto with bounded.
    - intros w. apply hard, legal.
    - exists v, p. do 2 (split; trivial). unfold regret in beaten. cbn [fst snd] in *.
      rewrite expect_minus, expect_const, expect_scale in beaten by auto with bounded. lra.
  Qed.

  Lemma minimax_limit allowed value alpha T bound :
    (forall b, b < bound -> minimax_at_least feedback allowed value alpha T b) ->
    minimax_at_least feedback allowed value alpha T bound.
  Proof. intros H Seed E l legal below less. apply (H ((below + bound) / 2)); trivial; lra. Qed.

  Lemma minimax_weaken allowed value alpha T a b :
    minimax_at_least feedback allowed value alpha T a -> b <= a ->
    minimax_at_least feedback allowed value alpha T b.
  Proof. intros H less Seed E l legal below ?. apply H; trivial; lra. Qed.
End Protocol.

(** The n-th root of x, and its powers. *)
Lemma root_powers x n : 0 < x -> (0 < n)%nat ->
  exists r, 0 < r /\ r ^ n = x /\ forall k y, y * INR n = INR k -> Rpower x y = r ^ k.
Proof.
  intros X N%lt_0_INR. exists (Rpower x (/ INR n)).
  assert (H : forall k y, y * INR n = INR k -> Rpower x y = Rpower x (/ INR n) ^ k).
  { intros k y E. rewrite <- Rpower_pow, Rpower_mult, <- E by apply exp_pos. f_equal. field. lra. }
  repeat split; [apply exp_pos | rewrite <- (H n 1), Rpower_1 |]; trivial. ring.
Qed.

Lemma power_le a b n : 0 <= b -> a ^ S n <= b ^ S n -> a <= b.
Proof.
  intros B H. apply Rnot_lt_le. intros less. cbn in H.
  generalize (pow_incr b a n ltac:(lra)) (pow_le b n B) (pow_lt a n ltac:(lra)). nra.
Qed.
