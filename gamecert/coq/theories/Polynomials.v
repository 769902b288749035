(** Polynomials with rational coefficients in numbered symbols.

    Terms are kept in graded lexicographic order, so that equal polynomials are written alike.
    No proof depends on that: disorder can only make a check fail. *)

From Coq Require Import QArith Qabs Qreals List Lra.
From Gamecert Require Import Notions.
Import ListNotations.
Open Scope R_scope.

Definition monomial := list positive.
Definition poly := list (monomial * Q).

Fixpoint order (so_far : comparison) (m n : monomial) : comparison :=
  match m, n with
  | [], [] => so_far
  | [], _ => Lt
  | _, [] => Gt
  | x :: m, y :: n => order (match so_far with Eq => Pos.compare x y | _ => so_far end) m n
  end.

Lemma order_eq m : forall c n, order c m n = Eq -> c = Eq /\ m = n.
Proof.
  induction m as [|x m IH]; intros c [|y n]; cbn; try easy.
  intros [H ->]%IH. destruct c; try easy. now apply Pos.compare_eq in H as ->.
Qed.

Fixpoint insert (x : positive) (m : monomial) : monomial :=
  match m with
  | y :: rest => if (y <? x)%positive then y :: insert x rest else x :: m
  | [] => [x]
  end.

Definition lowest (q : Q) : Q := match Qden q with xH => q | _ => Qred q end.

Definition with_term (m : monomial) (c : Q) (p : poly) : poly :=
  match Qnum c with Z0 => p | _ => (m, lowest c) :: p end.

Definition constant (c : Q) : poly := with_term [] c [].
Definition symbol (k : positive) : poly := [([k], 1%Q)].

Fixpoint plus (p : poly) : poly -> poly :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' => fix merge q :=
      match q with
      | [] => p
      | (n, d) :: q' =>
          match order Eq m n with
          | Lt => (m, c) :: plus p' q
          | Gt => (n, d) :: merge q'
          | Eq => with_term m (c + d) (plus p' q')
          end
      end
  end.

Definition opposite : poly -> poly := map (fun '(m, c) => (m, Qopp c)).
Definition minus (p q : poly) := plus p (opposite q).

Definition scale (m : monomial) (c : Q) : poly -> poly :=
  map (fun '(n, d) => (fold_right insert n m, lowest (c * d))).

Definition times (p q : poly) : poly := fold_right (fun '(m, c) => plus (scale m c q)) [] p.

Fixpoint power (p : poly) (n : nat) : poly :=
  match n with O => constant 1 | S n => times p (power p n) end.

Definition as_constant (p : poly) : option Q :=
  match p with [] => Some 0%Q | [([], c)] => Some c | _ => None end.

(** The positive multiple that stands for all positive multiples. *)
Definition monic (p : poly) : poly :=
  match p with
  | (_, Zpos n # d) :: _ | (_, Zneg n # d) :: _ => scale [] (Zpos d # n) p
  | _ => p
  end.

Fixpoint same (p q : poly) : bool :=
  match p, q with
  | [], [] => true
  | (m, c) :: p, (n, d) :: q =>
      match order Eq m n with
      | Eq => if Z.eqb (Qnum c) (Qnum d) && Pos.eqb (Qden c) (Qden d) then same p q else false
      | _ => false
      end
  | _, _ => false
  end.

Lemma same_eq p : forall q, same p q = true -> p = q.
Proof.
  induction p as [|[m [a b]] p IH]; intros [|[n [c d]] q]; cbn; try easy.
  destruct (order Eq m n) eqn:E; try easy. apply order_eq in E as [_ ->].
  destruct (Z.eqb_spec a c), (Pos.eqb_spec b d); try easy. intros ->%IH. congruence.
Qed.

Definition symbols (p : poly) : list positive := flat_map fst p.

Lemma Q2R_whole z : Q2R (z # 1) = IZR z.
Proof. unfold Q2R; cbn. lra. Qed.

Lemma Q2R_positive c : (0 <? Qnum c)%Z = true <-> 0 < Q2R c.
Proof.
  rewrite <- (Q2R_whole 0), Z.ltb_lt. transitivity (0 < c)%Q.
  - unfold Qlt; cbn. now rewrite Z.mul_1_r.
  - split; [apply Qlt_Rlt | apply Rlt_Qlt].
Qed.

Section Value.
  Variable v : positive -> R.

  Fixpoint product (m : monomial) : R := match m with [] => 1 | k :: m => v k * product m end.

  Fixpoint value (p : poly) : R :=
    match p with [] => 0 | (m, c) :: p => Q2R c * product m + value p end.

  Lemma lowest_value c : Q2R (lowest c) = Q2R c.
  Proof. unfold lowest. destruct (Qden c); trivial; apply Qeq_eqR, Qred_correct. Qed.

  Lemma with_term_value m c p : value (with_term m c p) = Q2R c * product m + value p.
  Proof.
    unfold with_term. destruct (Qnum c) eqn:E; cbn; rewrite ?lowest_value; trivial.
    unfold Q2R. rewrite E. ring.
  Qed.

  Lemma constant_value c : value (constant c) = Q2R c.
  Proof. unfold constant. rewrite with_term_value. cbn. ring. Qed.

  Lemma symbol_value k : value (symbol k) = v k.
  Proof. cbn. rewrite Q2R_whole. ring. Qed.

  Lemma plus_value p : forall q, value (plus p q) = value p + value q.
  Proof.
    induction p as [|[m c] p IH]; [intros; cbn; ring|].
    induction q as [|[n d] q IHq]; [cbn; ring|].
    cbn in *. destruct (order Eq m n) eqn:E; cbn.
    - apply order_eq in E as [_ ->]. rewrite with_term_value, IH, Q2R_plus. ring.
    - rewrite IH. cbn. ring.
    - rewrite IHq. ring.
  Qed.

  Lemma opposite_value p : value (opposite p) = - value p.
  Proof. induction p as [|[m c] p IH]; simpl; rewrite ?IH, ?Q2R_opp; ring. Qed.

  Lemma minus_value p q : value (minus p q) = value p - value q.
  Proof. unfold minus. now rewrite plus_value, opposite_value. Qed.

  Lemma insert_product x m : product (insert x m) = v x * product m.
  Proof. induction m as [|y m IH]; cbn; trivial. destruct (y <? x)%positive; cbn; rewrite ?IH; ring.
    Qed.

  Lemma scale_value m c p : value (scale m c p) = Q2R c * product m * value p.
  Proof.
    induction p as [|[n d] p IH]; simpl; [ring|]. rewrite IH, lowest_value, Q2R_mult.
    replace (product (fold_right insert n m)) with (product m * product n); [ring|].
    clear. induction m; cbn; rewrite ?insert_product, <- ?IHm; ring.
  Qed.

  Lemma times_value p q : value (times p q) = value p * value q.
  Proof. induction p as [|[m c] p IH]; simpl; rewrite ?plus_value, ?scale_value, ?IH; ring. Qed.

  Lemma power_value p n : value (power p n) = value p ^ n.
  Proof.
    induction n; cbn [power pow]; now rewrite ?times_value, ?IHn, ?constant_value, ?Q2R_whole.
  Qed.

  Lemma as_constant_value p c : as_constant p = Some c -> value p = Q2R c.
  Proof. destruct p as [|[[|] d] [|]]; intros [= <-]; cbn; rewrite ?Q2R_whole; ring. Qed.

  Lemma monic_sign p : 0 < value (monic p) <-> 0 < value p.
  Proof.
    destruct p as [|[m [[|n|n] d]] p]; try reflexivity; unfold monic; rewrite scale_value;
      assert (0 < Q2R (Zpos d # n)) by (now apply Q2R_positive); cbn [product]; split; nra.
  Qed.
End Value.

#[export] Hint Rewrite constant_value symbol_value plus_value opposite_value minus_value
  times_value power_value Q2R_whole : poly.

Lemma value_ext v w p : (forall k, In k (symbols p) -> v k = w k) -> value v p = value w p.
Proof.
  induction p as [|[m c] p IH]; simpl; trivial. intros H.
  rewrite IH by auto with datatypes. do 2 f_equal.
  assert (E : forall k, In k m -> v k = w k) by auto with datatypes. clear - E.
  induction m; cbn; trivial. rewrite IHm, E; auto with datatypes.
Qed.
